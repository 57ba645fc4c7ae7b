/* Arithmetic with one constant a channel belongs in the layer's weight and bias. */
#include "passes/channel_arithmetic.h"
#include "passes/simplify/linear_layer.h"
#include "passes/simplify/simplifications.h"

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    Arithmetic arithmetic;
    LinearLayer layer;
    if (!arithmetic_of(&arithmetic, node) ||
        !linear_layer_find(&layer, facts, node, arithmetic.operand))
        return false;
    ChannelPlace channels = {layer.rank, layer.channel_axis, layer.channels};
    const double *numbers = arithmetic_by_channel(&context->scratch, &arithmetic, channels);
    return numbers && linear_layer_absorb(context, &layer, node, arithmetic.scales ? numbers : NULL,
                                          arithmetic.scales ? NULL : numbers);
}

const Pass fold_arithmetic_pass = {
    .name = "fold-arithmetic",
    .summary = "fold a constant Mul, Div, Add or Sub into the layer before it",
    .rewrite = rewrite,
};
