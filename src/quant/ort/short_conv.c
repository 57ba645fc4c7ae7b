#include "quant/ort/short_conv.h"

#include "ir/attribute.h"
#include "ir/edit.h"
#include "ir/query.h"

enum {
    LINE_RANK = 3,
    HEIGHT = 2,
    MOST_POSITIONS = 8,
    FEWEST_PRODUCTS = 1 << 14, /* fewer would not pay for the added nodes */
    FEWEST_GROUPS = 64,        /* likewise, for a depthwise Conv */
    CHANNEL_STEP = 4,          /* the kernel takes multiples of so many channels, */
    SMALLEST_BLOCK = 8,        /* or less than one block of them */
};

static bool gains_by_height(const Recipe *recipe, const Node *node, const Layer *layer)
{
    double positions = value_elements(recipe, node->outputs[0]) / (double)layer->outputs;
    if (positions == 0 || positions > MOST_POSITIONS)
        return false;
    if (layer->groups > 1)
        return layer->groups == layer->outputs && layer->depth == 1 &&
               layer->groups >= FEWEST_GROUPS && layer->groups % CHANNEL_STEP == 0;
    return positions * (double)layer->weight->count >= FEWEST_PRODUCTS &&
           (positions > 1 || layer->layout.taps > 1);
}

/* For the weight, the runtime folds these nodes when it loads the model. */
static void lift_input(const Site *site, size_t index, int64_t added_channels, Value *axes)
{
    const Builder *builder = &site->builder;
    Value *input = site->copy->inputs[index];
    if (added_channels > 0)
        input = BUILD(builder, "Pad", input,
                      build_ints(builder, "pads", INTS(0, 0, 0, 0, added_channels, 0)));
    node_set_input(site->copy, index, BUILD(builder, "Unsqueeze", input, axes));
}

static void lift_attributes(Node *conv)
{
    static const char *const sizes[] = {"kernel_shape", "strides", "dilations"};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Ints along = node_ints(conv, sizes[i]);
        if (along.count == 1)
            node_set_ints(conv, sizes[i], INTS(1, along.items[0]));
    }
    Ints pads = node_ints(conv, "pads");
    if (pads.count == 2)
        node_set_ints(conv, "pads", INTS(0, pads.items[0], 0, pads.items[1]));
}

void lift_short_conv(const Site *site)
{
    const Recipe *recipe = site->recipe;
    Layer layer;
    if (!recipe->options->target->blocks_float_convs || !node_is(site->node, "Conv") ||
        node_choice(recipe, site->node)->precision >= PRECISION_DYNAMIC ||
        notes_of(recipe->prepared, site->node)->reason || !layer_of(&layer, site->node) ||
        layer.weight->rank != LINE_RANK || !gains_by_height(recipe, site->node, &layer))
        return;
    size_t missing = (CHANNEL_STEP - layer.depth % CHANNEL_STEP) % CHANNEL_STEP;
    int64_t added = layer.depth < SMALLEST_BLOCK ? 0 : (int64_t)missing;
    Value *axes = build_ints(&site->builder, "axes", INTS(HEIGHT));
    lift_input(site, 0, added, axes);
    lift_input(site, 1, added, axes);
    lift_attributes(site->copy);
    node_add_input(build_after(site->copy, 0, "Squeeze"), axes);
}
