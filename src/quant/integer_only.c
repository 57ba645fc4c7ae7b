#include "quant/integer_only.h"

#include "analysis/flow/layers.h"
#include "analysis/values/mixed.h"
#include "base/printable.h"
#include "ir/query.h"

#define SPLIT_HINT "onnx-prune --split-decoder parts the decode from the body; then give --decoder"

Status check_integer_outputs(QuantJob *job, Error *error)
{
    PreparedModel *prepared = &job->prepared;
    if (!job->options.integer_io)
        return STATUS_OK;
    const Ranges *ranges = ranges_find(&prepared->arena, prepared->model, prepared->facts);
    TRY(arena_status(&prepared->arena, error));
    const PortList *outputs = &prepared->model->graph->outputs;
    for (size_t i = 0; i < outputs->count; i++) {
        const Value *output = outputs->items[i].value;
        if (!range_is_mixed(NULL, range_of(ranges, output)))
            continue;
        error_set(error, STATUS_UNSUPPORTED,
                  "'%s' cannot be integer: one scale for all its parts would erase the smallest",
                  output->name);
        return error_hint(error, SPLIT_HINT);
    }
    return STATUS_OK;
}

static bool is_float_work(const Recipe *recipe, const Node *node)
{
    FloatReason reason = node_choice(recipe, node)->reason;
    return reason != MAY_BE_INTEGER && reason != FLOAT_NO_ACTIVATION &&
           reason != FLOAT_ALREADY_QUANTIZED &&
           float_plan_is_activation(recipe->prepared->plan, node_output(node, 0));
}

typedef struct {
    bool follows_integers;
    const Node *gap; /* the first float node since then */
} Stretch;

/* The first float node that both follows and feeds integer ones, or a float layer; or NULL. */
static const Node *find_gap(Stretch *stretches, Arena *arena, const Recipe *recipe)
{
    ValueList reads = {0};
    FOR_EACH_NODE(node, recipe->prepared->model->graph) {
        Stretch stretch = {0};
        reads.count = 0;
        if (!node_has_trait(node, OP_READS_SHAPE))
            node_list_reads(&reads, arena, node);
        for (size_t i = 0; i < reads.count; i++) {
            stretch.follows_integers |= stretches[reads.items[i]->id].follows_integers;
            stretch.gap = stretch.gap ? stretch.gap : stretches[reads.items[i]->id].gap;
        }
        if (reads_integers(recipe, node) && stretch.gap)
            return stretch.gap;
        if (is_float_work(recipe, node) && float_plan_is_learned(recipe->prepared->plan, node))
            return node;
        if (stretch.follows_integers && !stretch.gap && is_float_work(recipe, node))
            stretch.gap = node;
        stretch.follows_integers |= reads_integers(recipe, node);
        for (size_t i = 0; i < node->output_count; i++)
            if (node->outputs[i])
                stretches[node->outputs[i]->id] = stretch;
    }
    return NULL;
}

/* The runtime hands a subgraph its values in float. */
static Status refuse_inner_layers(const PreparedModel *prepared, Error *error)
{
    FOR_EACH_PLANNED_NODE(node, prepared) {
        const Node *owner = node->graph->owner;
        if (owner && float_plan_is_learned(prepared->plan, node))
            return fail(error, STATUS_UNSUPPORTED, "cannot be integer only: %s '%s' holds layers",
                        owner->op_type, node_label(owner));
    }
    return STATUS_OK;
}

Status check_integer_only(QuantJob *job, Error *error)
{
    const Recipe *recipe = &job->candidate.recipe;
    Arena *arena = &job->prepared.arena;
    if (!job->options.integer_only)
        return STATUS_OK;
    TRY(refuse_inner_layers(&job->prepared, error));
    Stretch *stretches = ARENA_ARRAY(arena, Stretch, job->prepared.model->values.count);
    const Node *gap = stretches ? find_gap(stretches, arena, recipe) : NULL;
    TRY(arena_status(arena, error));
    if (gap) {
        FloatReason reason = node_choice(recipe, gap)->reason;
        error_set(error, STATUS_UNSUPPORTED, "cannot be integer only: %s '%s' %s", gap->op_type,
                  node_label(gap), float_reason_text(reason));
        return reason == FLOAT_UNSEEN && job->sources->saved.count > 0
                   ? error_hint(error, "save the statistics with --integer-only too")
                   : error->status;
    }
    const PortList *outputs = &job->prepared.model->graph->outputs;
    for (size_t i = 0; i < outputs->count && !gap; i++)
        gap = stretches[outputs->items[i].value->id].gap;
    if (gap)
        quant_warn(job->result, "from %s '%s' on, the model ends in float; " SPLIT_HINT,
                   printable(arena, gap->op_type), printable(arena, node_label(gap)));
    return STATUS_OK;
}

Status expose_integers(QuantJob *job, Error *error)
{
    QuantResult *result = job->result;
    if (!job->options.integer_io)
        return STATUS_OK;
    return model_expose_integers(&result->ports, &result->arena, result->model, error);
}
