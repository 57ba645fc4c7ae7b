#include "passes/pass.h"

#include "analysis/flow/shield_mark.h"
#include "base/printable.h"
#include "infer/notes.h"
#include "passes/rewrite.h"
#include "passes/size_checks.h"

void change_log_free(ChangeLog *log)
{
    arena_free(&log->arena);
    *log = (ChangeLog){0};
}

Status pass_status(const PassContext *context, Error *error)
{
    TRY(arena_status(&context->scratch, error));
    TRY(arena_status(&context->log->arena, error));
    return model_status(context->model, error);
}

static Status conclude(PassContext *context, Status status, size_t earlier_edits, Error *error)
{
    TRY(pass_status(context, error));
    TRY(status);
    if (!context->after_pass || context->model->edits == earlier_edits)
        return STATUS_OK;
    return context->after_pass(context->user, context->model, context->pass, error);
}

Status pass_run(PassContext *context, const Pass *pass, Error *error)
{
    if (pass->rewrite)
        return passes_sweep(context, &pass, 1, error);
    size_t edits = context->model->edits;
    context->pass = pass;
    Status status = conclude(context, pass->run(context, error), edits, error);
    arena_free(&context->scratch);
    return status;
}

static Status rewrite_node(PassContext *context, const Pass *const *passes, size_t count,
                           Node *node, Error *error)
{
    size_t next = 0;
    while (next < count && !node->is_removed) {
        size_t edits = context->model->edits;
        context->pass = passes[next++];
        if (context->pass->rewrite(context, context->facts, node)) {
            TRY(conclude(context, STATUS_OK, edits, error));
            next = 0;
        }
    }
    return STATUS_OK;
}

static Status sweep(PassContext *context, const Pass *const *passes, size_t count, Error *error)
{
    const Facts *facts;
    TRY(pass_facts(&facts, context, error));
    SizeChecks checks = size_checks_find(&context->scratch, context->model, facts);
    GraphList graphs = pass_graphs(context);
    for (size_t i = 0; i < graphs.count; i++)
        FOR_EACH_NODE(node, graphs.items[i])
            if (node_is_plain(node) && !size_checks_hold(&checks, node))
                TRY(rewrite_node(context, passes, count, node, error));
    return pass_status(context, error);
}

Status passes_sweep(PassContext *context, const Pass *const *passes, size_t count, Error *error)
{
    Status status = sweep(context, passes, count, error);
    arena_free(&context->scratch);
    return status;
}

GraphList pass_graphs(PassContext *context)
{
    GraphList graphs = {0};
    VECTOR_PUSH(&context->scratch, &graphs, context->model->graph);
    for (size_t i = 0; i < graphs.count; i++)
        FOR_EACH_NODE(node, graphs.items[i])
            for (size_t k = 0; k < node->subgraphs.count && !node_is_shield(node); k++)
                VECTOR_PUSH(&context->scratch, &graphs, node->subgraphs.items[k]);
    return graphs;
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
    return node_words(&context->scratch, node);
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
