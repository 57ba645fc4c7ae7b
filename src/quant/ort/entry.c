#include "quant/ort/entry.h"

#include "analysis/flow/quantized.h"
#include "ir/attribute.h"
#include "ir/edit.h"
#include "ir/query.h"

enum { FEWEST_ELEMENTS = 1 << 15, LONGEST_ACTIVATION = 4 };

static bool keeps_blocks(const Node *node)
{
    if (node_is(node, "Mul"))
        return node_is(node->inputs[0]->producer, "HardSigmoid") ||
               node_is(node->inputs[1]->producer, "HardSigmoid");
    return node_is(node, "BatchNormalization") || node_is(node, "Relu") ||
           node_is(node, "HardSigmoid") || node_is(node, "HardSwish");
}

/* Otherwise the floats would need a Transpose of their own, which is slower than the bytes'. */
static bool lies_in_blocks(const Recipe *recipe, const Value *value)
{
    const Node *node = value->producer;
    for (size_t i = 0; i < LONGEST_ACTIVATION && keeps_blocks(node); i++)
        node = node->inputs[0]->producer;
    const Node *conv = node_is(node, "Conv") ? original_of(recipe, node) : NULL;
    return conv && node->graph == value->graph && !reads_integers(recipe, conv);
}

void round_channels_last(const Site *site)
{
    const Recipe *recipe = site->recipe;
    const Node *node = site->node;
    Layer layer;
    if (!recipe->options->target->blocks_float_convs || !node_is(node, "Conv") ||
        !node_choice(recipe, node)->writes_integers || !layer_of(&layer, node) ||
        layer.weight->rank != MAP_RANK || value_elements(recipe, node->inputs[0]) < FEWEST_ELEMENTS)
        return;
    Value *integers = site->copy->inputs[0]->producer->inputs[0];
    Node *quantize = integers->producer;
    if (!node_is_quantize(quantize) || !lies_in_blocks(recipe, quantize->inputs[0]))
        return;

    /* Without the Flatten, the runtime would cancel the two Transposes. */
    Builder builder = builder_before(quantize);
    Value *map = build_channels_last(&builder, quantize->inputs[0], MAP_RANK);
    Value *rows = BUILD(&builder, "Flatten", map);
    node_set_int(producer_of(rows), "axis", MAP_RANK - 1);
    rows = BUILD(&builder, "QuantizeLinear", rows, quantize->inputs[1], quantize->inputs[2]);
    map = build_integer_map(site, &builder, rows, BUILD(&builder, "Shape", map));
    value_take_over(integers, build_channels_first(&builder, map, MAP_RANK, 1));
    node_remove(quantize);
}
