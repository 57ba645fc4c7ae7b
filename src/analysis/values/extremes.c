#include "analysis/values/extremes.h"

#include <math.h>

#include "analysis/flow/quantized.h"
#include "ir/attribute.h"
#include "ir/query.h"
#include "ir/schedule.h"

/* Large positive numbers are more often honest than negative ones, like 32768 for audio. */
static const double mildest_fill = 1e6, greatest_half = 65504;
/* No honest logit is this large, and a mask that is subtracted is positive. */
static const double mildest_logit_mask = 1e3;
static const double least_outlier = 100, outlier_ratio = 64, greatest_outlier_share = 0.02;

typedef struct {
    const Facts *facts;
    Weights *weights;
    Extreme *extremes;
    bool *varies;   /* by value id: it depends on the contents of an input */
    bool *is_logit; /* by value id: its elements are on their way into a Softmax */
} Search;

static bool is_extreme(double number, ElementType type, bool is_logit)
{
    if (is_logit)
        return fabs(number) >= mildest_logit_mask;
    return number <= -MILDEST_MASK ||
           number >= (type == ELEMENT_FLOAT16 ? greatest_half : mildest_fill);
}

static Extreme search_tensor(const Search *search, const Value *value, const Tensor *tensor)
{
    Extreme extreme = {0};
    if (!tensor_is_readable(tensor) || !element_is_float(tensor->type))
        return extreme;
    for (size_t i = 0; i < tensor->count && !extreme.source; i++) {
        double number = tensor_real(tensor, i);
        if (is_extreme(number, tensor->type, search->is_logit[value->id]))
            extreme = (Extreme){value, number, NULL};
    }
    tensor_release(tensor, 0, tensor->count);
    return extreme;
}

static void note_constant(Search *search, const Value *value)
{
    const Tensor *tensor = value_stored_tensor(value);
    const WeightScan *scan = weights_scan(search->weights, value);
    if (scan && scan->peak < mildest_logit_mask && scan->infinite_count == 0)
        return;
    if (node_is(value->producer, "ConstantOfShape"))
        tensor = node_tensor(value->producer, "value");
    else if (!tensor)
        tensor = fact_of(search->facts, value)->constant;
    search->extremes[value->id] = search_tensor(search, value, tensor);
}

static bool passes_on(const Node *node, size_t index, double number)
{
    if (node_is_conversion(node) || node_has_trait(node, OP_CASTS) || node_is(node, "Trilu") ||
        node_is(node, "Neg"))
        return index == 0;
    if (node_is(node, "Add") || node_is(node, "Sub") || node_is(node, "Sum"))
        return true;
    if (node_is(node, "Mul"))
        return number < 0 || isinf(number);
    if (node_is(node, "Max") || node_is(node, "Min"))
        return node_is(node, "Max") == (number > 0);
    if (node_is(node, "ScatterND") || node_is(node, "ScatterElements"))
        return index != 1;
    if (node_is(node, "Where") || node_is(node, "Pad"))
        return true;
    return node_has_trait(node, OP_MOVES_DATA) && node_input_is_data(node, index);
}

static void mark_logits(Search *search, const Node *node)
{
    const Value *output = node_output(node, 0);
    bool is_softmax = node_is(node, "Softmax") || node_is(node, "LogSoftmax");
    if (!is_softmax && !(output && search->is_logit[output->id]))
        return;
    for (size_t i = 0; i < node->input_count; i++)
        if (node->inputs[i] && (is_softmax || passes_on(node, i, -MILDEST_MASK)))
            search->is_logit[node->inputs[i]->id] = true;
}

/* A large factor is a mask if the product goes on to a Softmax, and otherwise a gain. */
static bool scales_logits(const Search *search, const Node *node)
{
    const Value *output = node_output(node, 0);
    return node_is(node, "Mul") && output && search->is_logit[output->id];
}

static bool meets_activation(const Search *search, const Node *node, size_t carrier)
{
    for (size_t i = 0; i < node->input_count; i++) {
        const Value *input = node->inputs[i];
        if (i != carrier && input && search->varies[input->id] &&
            element_is_float(fact_of(search->facts, input)->element))
            return !node_is(node, "CastLike");
    }
    return false;
}

static Extreme carried_by(const Search *search, const Node *node)
{
    for (size_t i = 0; i < node->input_count; i++) {
        if (!node->inputs[i])
            continue;
        Extreme extreme = search->extremes[node->inputs[i]->id];
        if (!extreme.source || !(passes_on(node, i, extreme.number) || scales_logits(search, node)))
            continue;
        if (node_is(node, "Neg") || (node_is(node, "Sub") && i == 1))
            extreme.number = -extreme.number;
        if (!extreme.entry && meets_activation(search, node, i))
            extreme.entry = node;
        return extreme;
    }
    return (Extreme){0};
}

static void visit(Search *search, const Node *node)
{
    bool varies = node->subgraphs.count > 0;
    for (size_t i = 0; i < node->input_count; i++)
        varies |= node->inputs[i] && search->varies[node->inputs[i]->id];
    varies &= !node_has_trait(node, OP_READS_SHAPE);

    Extreme carried = carried_by(search, node);
    for (size_t i = 0; i < node->output_count; i++) {
        const Value *output = node->outputs[i];
        if (!output)
            continue;
        search->varies[output->id] = varies;
        /* The logarithm of a mask of ones and zeros is one of minus infinity. */
        if (node_is(node, "Constant") || node_is(node, "ConstantOfShape") || node_is(node, "Log"))
            note_constant(search, output);
        else if (node_is_quantize(node) ||
                 element_is_float(fact_of(search->facts, output)->element))
            search->extremes[output->id] = carried;
    }
}

const Extreme *extremes_find(Arena *arena, const Model *model, const Facts *facts, Weights *weights)
{
    Search search = {facts, weights, ARENA_ARRAY(arena, Extreme, model->values.count),
                     ARENA_ARRAY(arena, bool, model->values.count),
                     ARENA_ARRAY(arena, bool, model->values.count)};
    if (!search.extremes || !search.varies || !search.is_logit)
        return NULL;
    NodeList schedule = schedule_deep(arena, model->graph);
    for (size_t i = schedule.count; i-- > 0;)
        mark_logits(&search, schedule.items[i]);
    for (size_t id = 0; id < model->values.count; id++) {
        const Value *value = model->values.items[id];
        search.varies[id] = value->is_input && !value->initializer;
        if (value->initializer && value->uses)
            note_constant(&search, value);
    }
    for (size_t i = 0; i < schedule.count; i++)
        visit(&search, schedule.items[i]);
    return arena->failed ? NULL : search.extremes;
}

bool outliers_find(Outliers *outliers, Weights *weights, const Value *value)
{
    const WeightScan *scan = weights_scan(weights, value);
    if (!scan || scan->peak < least_outlier || scan->peak >= MILDEST_MASK)
        return false;
    const Tensor *tensor = value_stored_tensor(value);
    size_t large = 0, most = (size_t)(greatest_outlier_share * (double)tensor->count);
    *outliers = (Outliers){.peak = scan->peak};
    for (size_t i = 0; i < tensor->count && large <= most; i++) {
        double magnitude = fabs(tensor_real(tensor, i));
        if (magnitude * outlier_ratio > scan->peak)
            large++;
        else
            outliers->typical = fmax(outliers->typical, magnitude);
    }
    tensor_release(tensor, 0, tensor->count);
    return large <= most;
}
