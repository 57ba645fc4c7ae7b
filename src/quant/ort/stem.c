#include "quant/ort/stem.h"

#include <math.h>

#include "ir/query.h"
#include "target/ort_quirks.h"

/* First layers that do more of the work than this are worth an integer kernel. */
#define LARGEST_FLOAT_STEM 0.15
#define LARGEST_THIN_STEM 0.2

/* With so few channels, and products to sum, a kernel without VNNI gains next to nothing. */
enum { THIN_DEPTH = 32, THIN_LENGTH = 144 };

bool is_first_conv(const Node *node)
{
    Layer layer;
    return layer_of(&layer, node) && layer.depth < ORT_LEAST_CONV_DEPTH;
}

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

/* The work of the layers before the node. Infinite unless all of them belong to the stem. */
static double work_before(size_t *layers, const Recipe *recipe, const Node *node)
{
    double work = 0;
    for (*layers = 0; (node = node_previous(node));) {
        if (!node_is_layer(node))
            continue;
        if (node_choice(recipe, node)->reason != FLOAT_STEM)
            return INFINITY;
        work += notes_of(recipe->prepared, node)->work;
        ++*layers;
    }
    return work;
}

static bool is_thin_sequel(const Recipe *recipe, const Node *node, const Layer *layer)
{
    size_t layers;
    return layer->depth <= THIN_DEPTH && layer->layout.length <= THIN_LENGTH &&
           work_before(&layers, recipe, node) + notes_of(recipe->prepared, node)->work <=
               LARGEST_THIN_STEM * recipe->prepared->work &&
           layers > 1;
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
    if (is_first_conv(node))
        return work <= spare;

    if (!target->blocks_float_convs)
        return false;
    if (target->saturates && is_thin_sequel(recipe, node, &layer))
        return true;

    const Node *feeder = stem_feeder(recipe, node);
    if (!feeder)
        return false;
    spare -= notes_of(prepared, feeder)->work;
    if (is_first_conv(feeder))
        return node->inputs[0]->use_count == 1 && work <= spare &&
               output_size(prepared, node) < output_size(prepared, feeder);
    const Node *first = stem_feeder(recipe, feeder);
    return first && is_first_conv(first) &&
           pointwise_work(prepared, node->inputs[0]) <= spare - notes_of(prepared, first)->work;
}
