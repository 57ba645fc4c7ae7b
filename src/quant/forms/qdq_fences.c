#include "analysis/flow/quantized.h"
#include "ir/attribute.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "quant/forms/qdq_writer.h"

enum { PAD_AXES = 3 };

/* ONNX Runtime itself quantizes these when it finds them between a DQ and a Q, and badly. */
static bool attracts_integers(const Recipe *recipe, const Node *node)
{
    if (node_choice(recipe, node)->reads_integers ||
        !recipe_writes_integer(recipe, node->inputs[0]))
        return false;
    const NodeNotes *notes = notes_of(recipe->subject, node);
    if (notes->kind == KIND_LAYER)
        return !node_is(node, "MatMul");
    return node_is(node, "AveragePool") || node_is_odd_resize(node) ||
           (notes->is_kept && kernel_for(node_float_op(node)));
}

/*
 * Between an integer Conv and a Q, it removes a Clip that holds the Q's whole range. One that
 * misses by less than a step is fused in two ways at once, and the model does not load.
 */
static bool is_almost_idle_clip(const Recipe *recipe, const Node *node)
{
    const Node *layer = node->inputs[0]->producer;
    Activation clip = activation_making(node_output(node, 0));
    if (clip.curve.kind != CURVE_CLIP || !node_is(layer, "Conv") ||
        !node_choice(recipe, layer)->reads_integers ||
        node_choice(recipe, layer)->writes_integers ||
        !value_choice(recipe, clip.output)->is_quantized)
        return false;
    Scale scale = value_choice(recipe, clip.output)->scale;
    Extremes range = scale_range(scale, recipe->options->activation);
    float excess = MAX(clip.curve.low - range.least, range.greatest - clip.curve.high);
    return excess > 0 && excess < scale.step;
}

/*
 * It moves these to channels-last after an integer Conv, as if their operands covered every axis in
 * order. A CenterCropPad becomes such a Pad, and resize_axes.c cannot complete every Resize.
 */
static bool names_its_axes(const Node *node)
{
    if (node_is(node, "Pad"))
        return node_input(node, PAD_AXES) != NULL;
    return (node_is(node, "Resize") || node_is(node, "CenterCropPad")) &&
           node_attribute(node, "axes");
}

/* No Transpose is moved through this. A Reshape alone would be removed where sizes are fixed. */
static Value *flatten_and_restore(const Builder *builder, Value *value)
{
    Value *shape = BUILD(builder, "Shape", value);
    Value *restored = BUILD(builder, "Reshape", BUILD(builder, "Flatten", value), shape);
    node_set_int(producer_of(restored), "allowzero", 1);
    return restored;
}

void write_fences(Writer *writer, const Node *node)
{
    if (!node_input(node, 0))
        return;
    Node *twin = twin_node(writer, node);
    Builder builder = builder_before(twin);
    if (names_its_axes(node) && !node->inputs[0]->initializer)
        node_set_input(twin, 0, flatten_and_restore(&builder, twin->inputs[0]));
    /* A Sum of one input does nothing, but the runtime neither removes it nor looks through it. */
    if (attracts_integers(writer->recipe, node) || is_almost_idle_clip(writer->recipe, node))
        node_set_input(twin, 0, BUILD(&builder, "Sum", twin->inputs[0]));
}
