#include "quant/prepared.h"

#include <fnmatch.h>

#include "analysis/flow/quantized.h"
#include "analysis/flow/shield_mark.h"
#include "base/printable.h"
#include "base/suggest.h"
#include "infer/cost.h"
#include "ir/edit.h"
#include "ir/names.h"
#include "ir/query.h"
#include "passes/device/integer_ports.h"
#include "passes/prepare/prepare.h"
#include "quant/ort/faulty_fusions.h"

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
    FOR_EACH_NODE(node, prepared->model->graph) {
        bool can_run = !holds_plugin(node);
        reads.count = 0;
        node_list_reads(&reads, &prepared->arena, node);
        for (size_t i = 0; i < reads.count; i++)
            if (reads.items[i] && reads.items[i]->producer)
                can_run &= notes_of(prepared, reads.items[i]->producer)->can_run;
        prepared->notes[node->id].can_run = can_run;
    }
}

/* Of other owners it is not known how they run a subgraph. */
static bool lies_in_closed_graph(const Node *node)
{
    for (const Node *owner = node->graph->owner; owner; owner = owner->graph->owner)
        if (node_is_shield(owner) ||
            !(node_is(owner, "If") || node_is(owner, "Loop") || node_is(owner, "Scan")))
            return true;
    return false;
}

static bool has_finite_weights(const Node *node)
{
    Layer layer;
    if (layer_of(&layer, node))
        return tensor_is_finite(layer.weight) && tensor_is_finite(layer.bias);
    for (size_t index = 1; index <= 2; index++)
        if (recurrent_layer_of(&layer, node, index) && !tensor_is_finite(layer.weight))
            return false;
    return true;
}

/* The plan's reasons of accuracy give way; those that would change a shape or a mask do not. */
static bool integers_overrule(const QuantOptions *options, FloatReason reason)
{
    if (reason == FLOAT_DECODE)
        return options->integer_io;
    return options->integer_only &&
           (reason == FLOAT_FEEDS_LOG || reason == FLOAT_NORM || reason == FLOAT_DIVISOR ||
            reason == FLOAT_SOFTMAX || reason == FLOAT_INTERPOLATES);
}

static FloatReason fixed_reason(const PreparedModel *prepared, const Node *node)
{
    const NodeNotes *notes = notes_of(prepared, node);
    FloatReason reason = float_plan_verdict(prepared->plan, node).reason;
    if (node_was_quantized(node) || node_has_trait(node, OP_QUANTIZED))
        return FLOAT_ALREADY_QUANTIZED;
    if (prepared->options->form->rules_out && !lies_in_closed_graph(node))
        return prepared->options->form->rules_out(prepared, node);
    /* The plan does not count one as a layer, and those that are products have become MatMuls. */
    if (reason == FLOAT_DECODE && node_is(node, "Einsum"))
        return FLOAT_NO_KERNEL;
    bool is_wanted = notes->is_forced || integers_overrule(prepared->options, reason);
    bool is_overruled = is_wanted && notes->kind != KIND_NONE && reason != FLOAT_NO_ACTIVATION &&
                        reason != FLOAT_DECIDES_SHAPE;
    if (reason != MAY_BE_INTEGER && !is_overruled)
        return reason;
    if (lies_in_closed_graph(node))
        return FLOAT_IN_SUBGRAPH;
    if (!notes->can_run)
        return FLOAT_NOT_RUNNABLE;
    if (notes->kind == KIND_NONE)
        return node_is_layer(node) ? FLOAT_NO_WEIGHTS : FLOAT_NO_KERNEL;
    if (!has_finite_weights(node))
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
    FOR_EACH_PLANNED_NODE(node, prepared) {
        if (!matches(node, pattern))
            continue;
        found = true;
        prepared->notes[node->id].is_kept |= keeps;
        prepared->notes[node->id].is_forced |= !keeps;
    }
    if (found)
        return STATUS_OK;
    FOR_EACH_PLANNED_NODE(node, prepared) {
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
    FOR_EACH_PLANNED_NODE(node, prepared) {
        NodeNotes *notes = &prepared->notes[node->id];
        notes->kind = node_kind(node, &prepared->activations);
        notes->can_run =
            notes_of(prepared, node_ancestor_in(node, prepared->model->graph))->can_run;
        notes->work = node_multiply_adds_at(prepared->facts, node, TYPICAL_SIZE);
        const Tensor *weight = value_constant(node_input(node, 1));
        if (notes->work <= 0 && node_is_layer(node))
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

static void list_flow(PreparedModel *prepared)
{
    for (size_t i = 0; i < prepared->graphs.count; i++) {
        const Graph *graph = prepared->graphs.items[i];
        for (size_t k = 0; k < graph->inputs.count; k++)
            VECTOR_PUSH(&prepared->arena, &prepared->flow, graph->inputs.items[k].value);
        FOR_EACH_NODE(node, graph)
            for (size_t k = 0; k < node->output_count; k++)
                if (node->outputs[k])
                    VECTOR_PUSH(&prepared->arena, &prepared->flow, node->outputs[k]);
    }
}

/* Statistics go by name, and two branches may use the same ones. */
static void make_names_unique(PreparedModel *prepared)
{
    Table taken = {0};
    for (size_t i = 0; prepared->graphs.count > 1 && i < prepared->flow.count; i++) {
        Value *value = prepared->flow.items[i];
        if (value->graph->owner && table_get(&taken, value->name))
            value_rename(value, fresh_value_name(prepared->model, "%s", value->name));
        else
            table_put(&taken, &prepared->arena, value->name, value);
    }
}

Status prepared_open(PreparedModel *prepared, const Model *model, const QuantOptions *options,
                     Error *error)
{
    *prepared = (PreparedModel){.options = options, .planners = {.threads = 1}};
    TRY(model_clone(&prepared->model, model, error));
    TRY(repair(prepared, error));
    TRY(model_keep_apart(prepared->model, &options->kept_apart, error));
    if (options->integer_only)
        model_dequantize_pixels(prepared->model);
    prepared->graphs = graph_list_deep(&prepared->arena, prepared->model->graph);
    list_flow(prepared);
    make_names_unique(prepared);
    TRY(model_status(prepared->model, error));
    TRY(facts_infer(&prepared->facts, prepared->model, error));
    prepared->plan = float_plan_new(&prepared->arena, prepared->model, prepared->facts);
    prepared->notes = ARENA_ARRAY(&prepared->arena, NodeNotes, prepared->model->nodes.count);
    if (!prepared->plan || !prepared->notes ||
        !activations_find(&prepared->activations, &prepared->arena, prepared->model,
                          prepared->facts))
        return fail_memory(error);
    return take_notes(prepared, error);
}

PreparedModel prepared_uncalibrated(const PreparedModel *prepared)
{
    PreparedModel copy = *prepared;
    copy.statistics = (Statistics){0};
    copy.sources = NULL;
    return copy;
}

void prepared_forget_statistics(PreparedModel *prepared)
{
    statistics_free(&prepared->statistics);
    prepared->sources = NULL;
}

void prepared_close(PreparedModel *prepared)
{
    prepared_forget_statistics(prepared);
    facts_free(prepared->facts);
    model_free(prepared->model);
    arena_free(&prepared->arena);
}
