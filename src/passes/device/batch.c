#include <inttypes.h>

#include "infer/declare.h"
#include "infer/notes.h"
#include "infer/symbols.h"
#include "passes/device/batch_flow.h"
#include "passes/preconditions.h"
#include "passes/prepare/sizes.h"

static const Pass batch_pass = {.name = "batch", .summary = "give the model another batch"};

static bool has_batch(const Port *port)
{
    return !port->value->initializer && port->type && port->type->rank > 0;
}

static const char *batch_words(Arena *arena, int64_t batch)
{
    return batch == DYNAMIC_BATCH ? "any size" : arena_printf(arena, "%" PRId64, batch);
}

static Dimension batch_size(int64_t batch)
{
    return batch == DYNAMIC_BATCH ? (Dimension){.name = "batch"}
                                  : (Dimension){.has_value = true, .value = batch};
}

void model_declare_batch(Model *model, int64_t batch)
{
    for (size_t i = 0; i < model->graph->inputs.count; i++) {
        Port *port = &model->graph->inputs.items[i];
        Type *type = has_batch(port) ? type_copy(&model->arena, port->type) : NULL;
        if (!type)
            continue;
        type->dims[0] = batch_size(batch);
        port_set_type(port, type);
    }
}

/* As --input would, which also mends the declarations that follow. */
static Status set_inputs(PassContext *context, int64_t batch, Error *error)
{
    SizeOptions sizes = {0};
    const PortList *inputs = &context->model->graph->inputs;
    for (size_t i = 0; i < inputs->count; i++) {
        const Port *port = &inputs->items[i];
        Type *type = has_batch(port) ? type_copy(&context->scratch, port->type) : NULL;
        if (!type)
            continue;
        type->dims[0] = batch_size(batch);
        VECTOR_PUSH(&context->scratch, &sizes.inputs,
                    (SizeSetting){port->value->name, type->rank, type->dims});
    }
    TRY(pass_status(context, error));
    return model_fix_sizes(context->model, &sizes, error);
}

/* `*number` is 0 if every input leaves the batch open. */
static Status find_declared_batch(int64_t *number, const Port **first, const Model *model,
                                  Error *error)
{
    *number = 0;
    *first = NULL;
    for (size_t i = 0; i < model->graph->inputs.count; i++) {
        const Port *port = &model->graph->inputs.items[i];
        if (!has_batch(port))
            continue;
        const Dimension *size = &port->type->dims[0];
        int64_t own = size->has_value ? MAX(size->value, 0) : 0;
        if (*first && own != *number)
            return fail(
                error, STATUS_UNSUPPORTED,
                "cannot tell the batch: the inputs '%s' and '%s' begin with different sizes",
                (*first)->value->name, port->value->name);
        *number = own;
        *first = *first ? *first : port;
    }
    if (!*first)
        return fail(error, STATUS_INVALID, "no input is declared with an axis for a batch");
    return STATUS_OK;
}

/* Exporters name the batch even where the trace has fixed it at 1 further on. */
static bool is_open_in_name_only(const Model *model, const Facts *facts, const Expr *batch)
{
    const Notes *notes = facts_notes(facts);
    for (size_t i = 0; i < notes->conditions.count; i++)
        if (notes->conditions.items[i].kind == CONDITION_FIXED &&
            notes->conditions.items[i].size == batch)
            return true;
    for (size_t i = 0; i < model->graph->outputs.count; i++) {
        const Fact *fact = fact_of(facts, model->graph->outputs.items[i].value);
        if (fact->rank > 0 && expr_is(fact->dims[0], 1) == ANSWER_YES)
            return true;
    }
    return false;
}

static Status settle(int64_t *traced, PassContext *context, int64_t batch, Error *error)
{
    const Port *first;
    TRY(find_declared_batch(traced, &first, context->model, error));
    if (*traced > 0)
        return STATUS_OK;
    const Facts *facts;
    TRY(pass_facts(&facts, context, error));
    const Fact *input = fact_of(facts, first->value);
    if (input->rank > 0 && is_open_in_name_only(context->model, facts, input->dims[0])) {
        *traced = 1;
        return set_inputs(context, 1, error);
    }
    if (batch == DYNAMIC_BATCH)
        return STATUS_OK;
    pass_report(context, "fixed the batch at %" PRId64, batch);
    return set_inputs(context, batch, error);
}

Status model_settle_batch(int64_t *traced, Model *model, int64_t batch, ChangeLog *log,
                          Error *error)
{
    PassContext context = {.model = model, .log = log, .pass = &batch_pass};
    Status status = settle(traced, &context, batch, error);
    pass_context_close(&context);
    return status;
}

static bool reads_batch(PassContext *context, const BatchFlow *flow, const Node *node)
{
    ValueList reads = {0};
    node_list_reads(&reads, &context->scratch, node);
    for (size_t i = 0; i < reads.count; i++)
        if (batch_place(flow, reads.items[i]).is_batched)
            return true;
    return false;
}

static void start_flow(BatchFlow *flow, Graph *graph)
{
    Builder builder = {graph, graph->first, "batch"};
    for (size_t i = 0; i < graph->inputs.count; i++) {
        Value *input = graph->inputs.items[i].value;
        if (!has_batch(&graph->inputs.items[i]))
            continue;
        flow->places[input->id].is_batched = true;
        if (flow->count)
            continue;
        if (flow->batch == DYNAMIC_BATCH) {
            Value *shape = BUILD(&builder, "Shape", input);
            flow->count = BUILD(&builder, "Gather", shape, build_ints(&builder, "axis", INTS(0)));
        } else {
            flow->count = build_ints(&builder, "count", &flow->batch, 1);
        }
    }
}

static Status follow_batch(PassContext *context, BatchFlow *flow, Error *error)
{
    Graph *graph = context->model->graph;
    NodeList nodes = {0};
    FOR_EACH_NODE(node, graph)
        VECTOR_PUSH(&context->scratch, &nodes, node);
    start_flow(flow, graph);
    for (size_t i = 0; i < nodes.count; i++) {
        Node *node = nodes.items[i];
        if (!reads_batch(context, flow, node) || batch_flow_through(flow, node))
            continue;
        TRY(pass_status(context, error));
        error_set(error, STATUS_UNSUPPORTED,
                  "cannot change the batch: nothing proves that %s treats each sample alone",
                  pass_node_name(context, node));
        return error_hint(error, "export the model with that batch, or end it earlier with --to");
    }
    for (size_t i = 0; i < graph->outputs.count; i++) {
        const Value *output = graph->outputs.items[i].value;
        BatchPlace place = batch_place(flow, output);
        if (place.axis > 0 || place.is_inner)
            return fail(error, STATUS_UNSUPPORTED,
                        "cannot change the batch: it would not come first in the output '%s' of %s",
                        output->name, pass_node_name(context, output->producer));
    }
    return pass_status(context, error);
}

static Status rebatch(PassContext *context, BatchFlow *flow, Error *error)
{
    TRY(pass_facts(&flow->facts, context, error));
    flow->value_count = context->model->values.count;
    flow->places = ARENA_ARRAY(&context->scratch, BatchPlace, flow->value_count);
    if (!flow->places)
        return fail_memory(error);
    TRY(follow_batch(context, flow, error));
    TRY(facts_status(flow->facts, error));
    pass_report(context, "changed the batch from %" PRId64 " to %s", flow->traced,
                batch_words(&context->scratch, flow->batch));
    return set_inputs(context, flow->batch, error);
}

Status model_rebatch(Model *model, int64_t traced, int64_t batch, ChangeLog *log, Error *error)
{
    PassContext context = {.model = model, .log = log, .pass = &batch_pass};
    Status status = rebatch(&context, &(BatchFlow){.traced = traced, .batch = batch}, error);
    pass_context_close(&context);
    return status;
}
