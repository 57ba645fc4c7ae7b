#include "quant/forms/weights_only.h"

#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "quant/weights/rounding.h"

static const Tensor *broadcast_scales(Arena *arena, const Node *node, const Layer *layer,
                                      const Tensor *scales)
{
    if (scales->rank == 0)
        return scales;
    int64_t dims[MAX_RANK];
    for (size_t axis = 0; axis < layer->weight->rank; axis++) {
        bool is_direction = axis == 0 && node_has_trait(node, OP_RECURRENT);
        dims[axis] =
            is_direction || axis == layer->layout.channel_axis ? layer->weight->dims[axis] : 1;
    }
    return tensor_reshaped(arena, scales, layer->weight->rank, dims);
}

static void write_weight(Model *clone, const Recipe *recipe, const Node *node, size_t index,
                         const Layer *layer)
{
    Rounding rounding = rounding_for(recipe, node, layer);
    RoundedLayer rounded;
    if (!layer_round(&rounded, &clone->arena, layer, &rounding))
        return;
    Node *copy = clone->nodes.items[node->id];
    Builder builder = {copy->graph, copy, node->inputs[index]->name};
    Value *levels =
        BUILD(&builder, "Cast", build_constant(&builder, "quantized", rounded.integers));
    node_set_int(producer_of(levels), "to", ELEMENT_FLOAT);
    const Tensor *scales = broadcast_scales(&clone->arena, node, layer, rounded.scales);
    node_set_input(copy, index,
                   BUILD(&builder, "Mul", levels, build_constant(&builder, "scale", scales)));
    if (rounded.bias)
        node_set_input(copy, 2, build_constant(&builder, "bias", rounded.bias));
}

void write_weights_only(Model *clone, const Recipe *recipe, const Node *node)
{
    Layer layer;
    if (layer_of(&layer, node))
        write_weight(clone, recipe, node, 1, &layer);
    for (size_t index = 1; index <= 2; index++)
        if (recurrent_layer_of(&layer, node, index))
            write_weight(clone, recipe, node, index, &layer);
}
