#include "passes/pass.h"

#include "base/printable.h"
#include "ir/query.h"

void change_log_free(ChangeLog *log)
{
    arena_free(&log->arena);
    *log = (ChangeLog){0};
}

Status pass_run(PassContext *context, const Pass *pass, Error *error)
{
    context->pass = pass;
    Status status = pass->run(context, error);
    if (context->scratch.failed || context->log->arena.failed || context->model->arena.failed)
        status = fail_memory(error);
    arena_free(&context->scratch);
    return status;
}

void pass_report(PassContext *context, const char *format, ...)
{
    ChangeLog *log = context->log;
    va_list arguments;
    va_start(arguments, format);
    Change change = {context->pass, arena_vprintf(&log->arena, format, arguments)};
    va_end(arguments);
    VECTOR_PUSH(&log->arena, &log->changes, change);
}

void pass_warn(PassContext *context, const char *format, ...)
{
    ChangeLog *log = context->log;
    va_list arguments;
    va_start(arguments, format);
    const char *warning = arena_vprintf(&log->arena, format, arguments);
    va_end(arguments);
    VECTOR_PUSH(&log->arena, &log->warnings, warning);
}

const char *pass_node_name(PassContext *context, const Node *node)
{
    Arena *arena = &context->scratch;
    return arena_printf(arena, "%s '%s'", printable(arena, node->op_type),
                        printable(arena, node_label(node)));
}

const char *pass_value_name(PassContext *context, const Value *value)
{
    return arena_printf(&context->scratch, "'%s'", printable(&context->scratch, value->name));
}

void pass_context_close(PassContext *context)
{
    facts_free(context->facts);
    context->facts = NULL;
    arena_free(&context->scratch);
}

Status pass_facts(const Facts **facts, PassContext *context, Error *error)
{
    TRY(model_status(context->model, error));
    TRY(facts_refresh(&context->facts, context->model, error));
    *facts = context->facts;
    return STATUS_OK;
}
