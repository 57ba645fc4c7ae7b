#include "quant/ort/stem.h"

#include <math.h>

#include "target/ort_quirks.h"

/* First layers that do more of the work than this are worth an integer kernel. */
#define LARGEST_FLOAT_STEM 0.15

/* The Conv of the stem that feeds this node, directly or through an activation; or NULL. */
static const Node *stem_feeder(const Recipe *recipe, const Node *node)
{
    const Value *input = node->inputs[0],
                *before = activation_making(&recipe->prepared->activations, input)->input;
    const Node *feeder = (before ? before : input)->producer;
    return node_is(feeder, "Conv") && node_choice(recipe, feeder)->reason == FLOAT_STEM ? feeder
                                                                                        : NULL;
}

static double output_size(const PreparedModel *prepared, const Node *node)
{
    Layer layer;
    return layer_of(&layer, node) ? notes_of(prepared, node)->work / (double)layer.layout.length
                                  : 0;
}

/* Infinite unless all that read the value are Convs with one tap. */
static double pointwise_work(const PreparedModel *prepared, const Value *value)
{
    double work = 0;
    FOR_EACH_USE(use, value) {
        Layer layer;
        if (!node_is(use->node, "Conv") || !layer_of(&layer, use->node) || layer.layout.taps > 1)
            return INFINITY;
        work += notes_of(prepared, use->node)->work;
    }
    return work;
}

bool is_stem(const Recipe *recipe, const Node *node)
{
    const PreparedModel *prepared = recipe->prepared;
    const Target *target = recipe->options->target;
    Layer layer;
    if (!target->mixes_precisions || !takes_step(recipe->options, STEP_FLOAT_ENDS) ||
        !node_is(node, "Conv") || !layer_of(&layer, node) || layer.groups > 1 ||
        recipe_writes_integer(recipe, node->inputs[0]))
        return false;
    double spare = LARGEST_FLOAT_STEM * prepared->work, work = notes_of(prepared, node)->work;
    if (layer.depth < ORT_LEAST_CONV_DEPTH)
        return work <= spare;

    const Node *feeder = target->blocks_float_convs ? stem_feeder(recipe, node) : NULL;
    if (!feeder)
        return false;
    spare -= notes_of(prepared, feeder)->work;
    const Node *first = stem_feeder(recipe, feeder);
    if (!first)
        return node->inputs[0]->use_count == 1 && work <= spare &&
               output_size(prepared, node) < output_size(prepared, feeder);
    return !stem_feeder(recipe, first) &&
           pointwise_work(prepared, node->inputs[0]) <= spare - notes_of(prepared, first)->work;
}
