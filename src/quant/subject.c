#include "quant/subject.h"

#include <fnmatch.h>

#include "analysis/flow/quantized.h"
#include "base/printable.h"
#include "base/suggest.h"
#include "infer/cost.h"
#include "ir/query.h"
#include "passes/cut/cut.h"
#include "passes/prepare/prepare.h"

/* Stands for every free input size when work is counted. */
enum { TYPICAL_SIZE = 256 };

static const Hold in_subgraph = {"subgraph", "lies in a subgraph, where nothing is calibrated"};
static const Hold not_runnable = {"not-runnable", "is or follows an operator of another runtime"};
static const Hold quantized_before = {"already-quantized", "was quantized before"};
static const Hold odd_weights = {"no-weights", "has no stored float32 weights on its right"};
static const Hold bad_weights = {"non-finite-weight", "has a weight that is NaN or infinite"};
static const Hold no_kernel = {"no-kernel", "has no integer form"};

static bool holds_plugin(const Node *node)
{
    for (size_t i = 0; i < node->subgraphs.count; i++)
        FOR_EACH_NODE_DEEP(inner, node->subgraphs.items[i])
            if (node_is_plugin(inner))
                return true;
    return node_is_plugin(node);
}

static void find_runnable(Subject *subject)
{
    ValueList reads = {0};
    FOR_EACH_NODE(node, subject->model->graph) {
        bool can_run = !holds_plugin(node);
        reads.count = 0;
        node_list_reads(&reads, &subject->arena, node);
        for (size_t i = 0; i < reads.count; i++)
            if (reads.items[i] && reads.items[i]->producer)
                can_run &= notes_of(subject, reads.items[i]->producer)->can_run;
        subject->notes[node->id].can_run = can_run;
    }
}

static Hold hold_of(const Subject *subject, const Node *node)
{
    const NodeNotes *notes = notes_of(subject, node);
    FloatReason reason = float_plan_verdict(subject->plan, node).reason;
    Layer layer;
    if (node_was_quantized(node) || node_has_trait(node, OP_QUANTIZED))
        return quantized_before;
    bool is_overruled = notes->is_forced && notes->kind != KIND_NONE && !node->graph->owner &&
                        reason != FLOAT_NO_ACTIVATION && reason != FLOAT_DECIDES_SHAPE;
    if (reason != MAY_BE_INTEGER && !is_overruled)
        return (Hold){float_reason_name(reason), float_reason_text(reason)};
    if (node->graph->owner)
        return in_subgraph;
    if (!notes->can_run)
        return not_runnable;
    if (notes->kind == KIND_NONE)
        return node_is_weighted(node) ? odd_weights : no_kernel;
    if (layer_of(&layer, node) && !(tensor_is_finite(layer.weight) && tensor_is_finite(layer.bias)))
        return bad_weights;
    return (Hold){0};
}

static bool matches(const Node *node, const char *pattern)
{
    return same_string(node->op_type, pattern) || same_string(node_label(node), pattern) ||
           fnmatch(pattern, node_label(node), 0) == 0;
}

static Status apply_pattern(Subject *subject, const char *pattern, bool keeps, Error *error)
{
    bool found = false;
    Suggestions suggestions = {.typed = pattern};
    FOR_EACH_NODE_DEEP(node, subject->model->graph) {
        if (!matches(node, pattern))
            continue;
        found = true;
        subject->notes[node->id].is_kept |= keeps;
        subject->notes[node->id].is_forced |= !keeps;
    }
    if (found)
        return STATUS_OK;
    FOR_EACH_NODE_DEEP(node, subject->model->graph) {
        suggestions_offer(&suggestions, node_label(node));
        suggestions_offer(&suggestions, node->op_type);
    }
    error_set(error, STATUS_INVALID, "%s '%s' matches no node of the repaired model",
              keeps ? "--keep-float" : "--quantize", pattern);
    return suggestions_hint(&suggestions, error);
}

static Status take_notes(Subject *subject, Error *error)
{
    const QuantOptions *options = subject->options;
    for (size_t i = 0; i < options->keep_float.count; i++)
        TRY(apply_pattern(subject, options->keep_float.items[i], true, error));
    for (size_t i = 0; i < options->quantize.count; i++)
        TRY(apply_pattern(subject, options->quantize.items[i], false, error));
    find_runnable(subject);
    FOR_EACH_NODE_DEEP(node, subject->model->graph) {
        NodeNotes *notes = &subject->notes[node->id];
        notes->kind = node_kind(node);
        notes->work = node_multiply_adds_at(subject->facts, node, TYPICAL_SIZE);
        const Tensor *weight = value_constant(node_input(node, 1));
        if (notes->work <= 0 && node_is_weighted(node))
            notes->work = weight ? (double)weight->count : 1;
        subject->work += notes->work;
        notes->hold = hold_of(subject, node);
    }
    TRY(facts_status(subject->facts, error));
    return arena_status(&subject->arena, error);
}

static Status repair(Subject *subject, Error *error)
{
    ChangeLog log = {0};
    Status status = model_prepare(subject->model, &log, error);
    subject->repairs = log.changes.count;
    for (size_t i = 0; i < log.warnings.count; i++)
        VECTOR_PUSH(&subject->arena, &subject->warnings,
                    arena_strdup(&subject->arena, log.warnings.items[i]));
    change_log_free(&log);
    return status;
}

Status subject_open(Subject *subject, const Model *model, const QuantOptions *options, Error *error)
{
    *subject = (Subject){.options = options};
    TRY(model_clone(&subject->model, model, error));
    TRY(repair(subject, error));
    TRY(facts_infer(&subject->facts, subject->model, error));
    subject->plan = float_plan_new(&subject->arena, subject->model, subject->facts);
    subject->notes = ARENA_ARRAY(&subject->arena, NodeNotes, subject->model->nodes.count);
    if (!subject->plan || !subject->notes)
        return fail_memory(error);
    return take_notes(subject, error);
}

void subject_close(Subject *subject)
{
    statistics_free(&subject->statistics);
    facts_free(subject->facts);
    model_free(subject->model);
    arena_free(&subject->arena);
}

Status clone_up_to(Model **part, const Model *model, const ValueList *values, Error *error)
{
    TRY(model_clone(part, model, error));
    ChangeLog log = {0};
    ValueList twins = {0};
    for (size_t i = 0; i < values->count; i++)
        VECTOR_PUSH(&log.arena, &twins, (*part)->values.items[values->items[i]->id]);
    Status status = arena_status(&log.arena, error);
    if (status == STATUS_OK)
        status = model_cut(*part, &(ValueList){0}, &twins, &log, error);
    change_log_free(&log);
    return status;
}
