#include "quant/weights/rounding.h"

static const Moments *moments_for(const Recipe *recipe, const Node *node, const Layer *layer)
{
    const TensorStatistics *input =
        statistics_find(&recipe->prepared->statistics, node->inputs[0]->name);
    bool fits = input && input->moments && input->moments->positions > 0 &&
                input->axis == layer->input_axis && input->channels == layer->groups * layer->depth;
    return fits ? input->moments : NULL;
}

static Pairing pairing_for(const Recipe *recipe, const Node *node, const Layer *layer)
{
    NodePrecision precision = node_choice(recipe, node)->precision;
    /* A ConvInteger gets uint8 weights, which cannot saturate. */
    if (precision == PRECISION_WEIGHTS || (precision == PRECISION_DYNAMIC && node_is(node, "Conv")))
        return PAIRS_NONE;
    return weight_pairing(&layer->layout, node, recipe->options->target);
}

static bool takes_channel_scales(const Target *target, const Node *node, const Layer *layer)
{
    if (layer->is_transposed)
        return !target_rejects(target, REJECTS_PER_CHANNEL_TRANSPOSED);
    bool is_matrix = layer->layout.columns > 0 || node_is(node, "Gemm");
    return !is_matrix || !target_rejects(target, REJECTS_PER_CHANNEL_MATMUL);
}

Rounding rounding_for(const Recipe *recipe, const Node *node, const Layer *layer)
{
    const QuantOptions *options = recipe->options;
    Rounding rounding = {
        .per_channel = !options->per_tensor && takes_channel_scales(options->target, node, layer),
        .pairing = pairing_for(recipe, node, layer),
        .compensates = takes_step(options, STEP_COMPENSATE),
        .corrects_bias = takes_step(options, STEP_CORRECT_BIAS),
    };
    if (node_has_trait(node, OP_RECURRENT))
        return rounding;
    const ValueChoice *input = value_choice(recipe, node->inputs[0]);
    const Moments *moments = moments_for(recipe, node, layer);
    rounding.input = reads_integers(recipe, node)
                         ? (LayerInput){moments, input->factors, (float)input->grid.step}
                         : (LayerInput){moments, recipe_own_factors(recipe, node->inputs[0]), 0};
    rounding.output_factors = recipe_own_factors(recipe, node->outputs[0]);
    return rounding;
}
