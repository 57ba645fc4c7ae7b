/* At inference a BatchNormalization only scales and shifts each channel. */
#include <math.h>

#include "passes/rewrite.h"
#include "passes/simplify/linear_layer.h"
#include "passes/simplify/simplifications.h"

enum { GAMMA = 1, BETA, MEAN, VARIANCE, INPUT_COUNT };

#define DEFAULT_EPSILON 1e-5F

static bool is_inferring(const Node *node)
{
    for (size_t i = 1; i < node->output_count; i++)
        if (node->outputs[i])
            return false;
    return !node_int(node, "training_mode", 0) && node_int(node, "spatial", 1);
}

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    LinearLayer layer;
    if (!node_is(node, "BatchNormalization") || !is_inferring(node) ||
        !linear_layer_find(&layer, facts, node, 0) || layer.channel_axis != 1)
        return false;
    const Tensor *stored[INPUT_COUNT];
    for (size_t i = GAMMA; i < INPUT_COUNT; i++) {
        stored[i] = value_constant(node_input(node, i));
        if (!stored[i] || stored[i]->count != layer.channels)
            return false;
    }
    double *scale = ARENA_ARRAY(&context->scratch, double, layer.channels);
    double *shift = ARENA_ARRAY(&context->scratch, double, layer.channels);
    if (!scale || !shift)
        return false;
    double epsilon = node_float(node, "epsilon", DEFAULT_EPSILON);
    for (size_t i = 0; i < layer.channels; i++) {
        scale[i] = tensor_real(stored[GAMMA], i) / sqrt(tensor_real(stored[VARIANCE], i) + epsilon);
        shift[i] = tensor_real(stored[BETA], i) - tensor_real(stored[MEAN], i) * scale[i];
    }
    return linear_layer_absorb(context, &layer, node, scale, shift);
}

const Pass fold_batch_norm_pass = {
    .name = "fold-batch-norm",
    .summary = "fold BatchNormalization into the layer before it",
    .rewrite = rewrite,
};
