#include "quant/prepared.h"

#include <fnmatch.h>

#include "analysis/flow/quantized.h"
#include "base/printable.h"
#include "base/suggest.h"
#include "infer/cost.h"
#include "ir/query.h"
#include "passes/prepare/prepare.h"

/* Stands for every free input size when work is counted. */
enum { TYPICAL_SIZE = 256 };

static bool holds_plugin(const Node *node)
{
    for (size_t i = 0; i < node->subgraphs.count; i++)
        FOR_EACH_NODE_DEEP(inner, node->subgraphs.items[i])
            if (node_is_plugin(inner))
                return true;
    return node_is_plugin(node);
}

static void find_runnable(PreparedModel *prepared)
{
    ValueList reads = {0};
    FOR_EACH_PLANNED_NODE(node, prepared) {
        bool can_run = !holds_plugin(node);
        reads.count = 0;
        node_list_reads(&reads, &prepared->arena, node);
        for (size_t i = 0; i < reads.count; i++)
            if (reads.items[i] && reads.items[i]->producer)
                can_run &= notes_of(prepared, reads.items[i]->producer)->can_run;
        prepared->notes[node->id].can_run = can_run;
    }
}

static FloatReason fixed_reason(const PreparedModel *prepared, const Node *node)
{
    const NodeNotes *notes = notes_of(prepared, node);
    FloatReason reason = float_plan_verdict(prepared->plan, node).reason;
    Layer layer;
    if (node_was_quantized(node) || node_has_trait(node, OP_QUANTIZED))
        return FLOAT_ALREADY_QUANTIZED;
    bool is_overruled = notes->is_forced && notes->kind != KIND_NONE && !node->graph->owner &&
                        reason != FLOAT_NO_ACTIVATION && reason != FLOAT_DECIDES_SHAPE;
    if (reason != MAY_BE_INTEGER && !is_overruled)
        return reason;
    if (node->graph->owner)
        return FLOAT_IN_SUBGRAPH;
    if (!notes->can_run)
        return FLOAT_NOT_RUNNABLE;
    if (notes->kind == KIND_NONE)
        return node_is_weighted(node) ? FLOAT_NO_WEIGHTS : FLOAT_NO_KERNEL;
    if (layer_of(&layer, node) && !(tensor_is_finite(layer.weight) && tensor_is_finite(layer.bias)))
        return FLOAT_NON_FINITE_WEIGHT;
    return MAY_BE_INTEGER;
}

static bool matches(const Node *node, const char *pattern)
{
    return same_string(node->op_type, pattern) || same_string(node_label(node), pattern) ||
           fnmatch(pattern, node_label(node), 0) == 0;
}

static Status apply_pattern(PreparedModel *prepared, const char *pattern, bool keeps, Error *error)
{
    bool found = false;
    Suggestions suggestions = {.typed = pattern};
    FOR_EACH_NODE_DEEP(node, prepared->model->graph) {
        if (!matches(node, pattern))
            continue;
        found = true;
        prepared->notes[node->id].is_kept |= keeps;
        prepared->notes[node->id].is_forced |= !keeps;
    }
    if (found)
        return STATUS_OK;
    FOR_EACH_NODE_DEEP(node, prepared->model->graph) {
        suggestions_offer(&suggestions, node_label(node));
        suggestions_offer(&suggestions, node->op_type);
    }
    error_set(error, STATUS_INVALID, "%s '%s' matches no node of the repaired model",
              keeps ? "--keep-float" : "--quantize", pattern);
    return suggestions_hint(&suggestions, error);
}

static Status take_notes(PreparedModel *prepared, Error *error)
{
    const QuantOptions *options = prepared->options;
    for (size_t i = 0; i < options->keep_float.count; i++)
        TRY(apply_pattern(prepared, options->keep_float.items[i], true, error));
    for (size_t i = 0; i < options->quantize.count; i++)
        TRY(apply_pattern(prepared, options->quantize.items[i], false, error));
    find_runnable(prepared);
    FOR_EACH_NODE_DEEP(node, prepared->model->graph) {
        NodeNotes *notes = &prepared->notes[node->id];
        notes->kind = node_kind(node);
        notes->work = node_multiply_adds_at(prepared->facts, node, TYPICAL_SIZE);
        const Tensor *weight = value_constant(node_input(node, 1));
        if (notes->work <= 0 && node_is_weighted(node))
            notes->work = weight ? (double)weight->count : 1;
        prepared->work += notes->work;
        notes->reason = fixed_reason(prepared, node);
    }
    TRY(facts_status(prepared->facts, error));
    return arena_status(&prepared->arena, error);
}

static Status repair(PreparedModel *prepared, Error *error)
{
    ChangeLog log = {0};
    Status status = model_prepare(prepared->model, &log, error);
    prepared->repairs = log.changes.count;
    for (size_t i = 0; i < log.warnings.count; i++)
        VECTOR_PUSH(&prepared->arena, &prepared->warnings,
                    arena_strdup(&prepared->arena, log.warnings.items[i]));
    change_log_free(&log);
    return status;
}

Status prepared_open(PreparedModel *prepared, const Model *model, const QuantOptions *options,
                     Error *error)
{
    *prepared = (PreparedModel){.options = options};
    TRY(model_clone(&prepared->model, model, error));
    TRY(repair(prepared, error));
    TRY(facts_infer(&prepared->facts, prepared->model, error));
    prepared->plan = float_plan_new(&prepared->arena, prepared->model, prepared->facts);
    prepared->notes = ARENA_ARRAY(&prepared->arena, NodeNotes, prepared->model->nodes.count);
    if (!prepared->plan || !prepared->notes)
        return fail_memory(error);
    return take_notes(prepared, error);
}

void prepared_close(PreparedModel *prepared)
{
    statistics_free(&prepared->statistics);
    facts_free(prepared->facts);
    model_free(prepared->model);
    arena_free(&prepared->arena);
}
