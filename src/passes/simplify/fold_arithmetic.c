/* Arithmetic with one constant a channel belongs in the layer's weight and bias. */
#include <math.h>

#include "analysis/values/extremes.h"
#include "passes/rewrite.h"
#include "passes/simplify/linear_layer.h"
#include "passes/simplify/simplifications.h"

static bool varies_only_by_channel(const Tensor *tensor, const LinearLayer *layer)
{
    if (tensor->rank > layer->rank)
        return false;
    size_t first_axis = layer->rank - tensor->rank;
    for (size_t i = 0; i < tensor->rank; i++) {
        bool is_channel =
            first_axis + i == layer->channel_axis && (size_t)tensor->dims[i] == layer->channels;
        if (tensor->dims[i] != 1 && !is_channel)
            return false;
    }
    return true;
}

/* The factor or the addend for each channel; NULL for a mask, which would set the layer's scale. */
static double *read_numbers(PassContext *context, const Node *node, const Tensor *tensor,
                            size_t channels)
{
    double *numbers = ARENA_ARRAY(&context->scratch, double, channels);
    for (size_t i = 0; numbers && i < channels; i++) {
        double number = tensor_real(tensor, i % tensor->count);
        numbers[i] = node_is(node, "Div") ? 1 / number : node_is(node, "Sub") ? -number : number;
        if (!isless(fabs(numbers[i]), MILDEST_MASK))
            return NULL;
    }
    return numbers;
}

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    bool scales = node_is(node, "Mul") || node_is(node, "Div");
    if (!scales && !node_is(node, "Add") && !node_is(node, "Sub"))
        return false;
    size_t side = node_has_trait(node, OP_COMMUTATIVE) && value_constant(node_input(node, 0));
    const Tensor *tensor = value_constant(node_input(node, 1 - side));
    LinearLayer layer;
    if (!tensor || !linear_layer_find(&layer, facts, node, side) ||
        !varies_only_by_channel(tensor, &layer))
        return false;
    const double *numbers = read_numbers(context, node, tensor, layer.channels);
    return numbers && linear_layer_absorb(context, &layer, node, scales ? numbers : NULL,
                                          scales ? NULL : numbers);
}

const Pass fold_arithmetic_pass = {
    .name = "fold-arithmetic",
    .summary = "fold a constant Mul, Div, Add or Sub into the layer before it",
    .rewrite = rewrite,
};
