#include "passes/cut/cut.h"

#include "infer/declare.h"
#include "ir/names.h"
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"

static const Pass cut_pass = {.name = "cut", .summary = "keep a part of the model"};

/* NULL when not even the type of its elements is known. */
static const Type *type_of(const Facts *facts, const Value *value)
{
    Graph *graph = value->graph;
    const Port *port = ports_find(value->is_input ? &graph->inputs : &graph->outputs, value);
    if (port && port->type)
        return port->type;
    const Fact *fact = fact_of(facts, value);
    return value->declared && !fact->has_rank ? value->declared
                                              : fact_to_type(&graph->model->arena, fact);
}

static void set_outputs(PassContext *context, const Facts *facts, const ValueList *to)
{
    Graph *graph = context->model->graph;
    const Type **types = ARENA_ARRAY(&context->scratch, const Type *, to->count);
    for (size_t i = 0; types && i < to->count; i++)
        types[i] = type_of(facts, to->items[i]);
    while (graph->outputs.count > 0)
        graph_remove_output(graph, graph->outputs.count - 1);
    for (size_t i = 0; types && i < to->count; i++) {
        Value *value = to->items[i];
        if (value_is_output(value))
            continue;
        if (!types[i])
            pass_warn(context, "the type of the output %s is not known",
                      pass_value_name(context, value));
        value_declare(value, NULL);
        graph_add_output(graph, value, types[i]);
        pass_report(context, "ended the model at %s", pass_value_name(context, value));
    }
}

static void drop_independent_outputs(PassContext *context, const ValueList *from)
{
    Model *model = context->model;
    bool *depends = ARENA_ARRAY(&context->scratch, bool, model->values.count);
    if (!depends)
        return;
    for (size_t i = 0; i < from->count; i++)
        depends[from->items[i]->id] = true;
    ValueList reads = {0};
    FOR_EACH_NODE(node, model->graph) {
        reads.count = 0;
        node_list_reads(&reads, &context->scratch, node);
        bool is_reached = false;
        for (size_t i = 0; i < reads.count; i++)
            is_reached |= depends[reads.items[i]->id];
        for (size_t i = 0; is_reached && i < node->output_count; i++)
            if (node->outputs[i])
                depends[node->outputs[i]->id] = true;
    }
    for (size_t i = model->graph->outputs.count; i-- > 0;) {
        const Value *value = model->graph->outputs.items[i].value;
        if (depends[value->id])
            continue;
        pass_report(context, "dropped the output %s", pass_value_name(context, value));
        graph_remove_output(model->graph, i);
    }
}

static Status make_input(PassContext *context, const Facts *facts, Value *value, Error *error)
{
    if (value->is_input)
        return STATUS_OK;
    const Type *type = type_of(facts, value);
    TRY(pass_status(context, error));
    if (!type)
        return fail(error, STATUS_UNSUPPORTED, "cannot begin at '%s': its type is not known",
                    value->name);
    /* The producer may live on for its other outputs, and then needs one in this place. */
    Node *producer = value->producer;
    if (producer) {
        const char *name = fresh_value_name(context->model, "%s_unused", value->name);
        node_set_output(producer, value->output_index, value_new(value->graph, name));
    }
    value_set_initializer(value, NULL);
    value_declare(value, NULL);
    graph_add_input(value->graph, value, type);
    pass_report(context, "began the model at %s", pass_value_name(context, value));
    return STATUS_OK;
}

static void drop_unread_inputs(PassContext *context)
{
    Graph *graph = context->model->graph;
    for (size_t i = graph->inputs.count; i-- > 0;) {
        Value *value = graph->inputs.items[i].value;
        if (value_is_read(value))
            continue;
        pass_report(context, "dropped the input %s", pass_value_name(context, value));
        graph_remove_input(graph, i);
        value_remove(value);
    }
}

static Status cut(PassContext *context, const ValueList *from, const ValueList *to, Error *error)
{
    const Facts *facts;
    TRY(pass_facts(&facts, context, error));
    if (to->count > 0)
        set_outputs(context, facts, to);
    else if (from->count > 0)
        drop_independent_outputs(context, from);
    for (size_t i = 0; i < from->count; i++)
        TRY(make_input(context, facts, from->items[i], error));
    TRY(pass_status(context, error));

    TRY(pass_run(context, &dead_nodes_pass, error));
    TRY(pass_run(context, &unused_initializers_pass, error));
    for (size_t i = 0; i < from->count; i++)
        if (!value_is_read(from->items[i]))
            return fail(error, STATUS_INVALID, "no output of the part depends on '%s'",
                        from->items[i]->name);
    context->pass = &cut_pass;
    drop_unread_inputs(context);
    return pass_status(context, error);
}

Status model_cut(Model *model, const ValueList *from, const ValueList *to, ChangeLog *log,
                 Error *error)
{
    PassContext context = {.model = model, .log = log, .pass = &cut_pass};
    Status status = cut(&context, from, to, error);
    pass_context_close(&context);
    return status;
}

Status model_clone_up_to(Model **part, const Model *model, const ValueList *values, Error *error)
{
    TRY(model_clone(part, model, error));
    ChangeLog log = {0};
    ValueList copies = {0};
    for (size_t i = 0; i < values->count; i++)
        VECTOR_PUSH(&log.arena, &copies, (*part)->values.items[values->items[i]->id]);
    Status status = arena_status(&log.arena, error);
    if (status == STATUS_OK)
        status = model_cut(*part, &(ValueList){0}, &copies, &log, error);
    change_log_free(&log);
    return status;
}
