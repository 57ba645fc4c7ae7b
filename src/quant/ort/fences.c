#include "quant/ort/fences.h"

#include "analysis/flow/quantized.h"
#include "ir/attribute.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "target/ort_quirks.h"

/* ONNX Runtime itself quantizes these when it finds them between a DQ and a Q, and badly. */
static bool attracts_integers(const Recipe *recipe, const Node *node)
{
    if (node_choice(recipe, node)->precision >= PRECISION_DYNAMIC ||
        !recipe_writes_integer(recipe, node->inputs[0]))
        return false;
    const NodeNotes *notes = notes_of(recipe->prepared, node);
    if (notes->kind == KIND_LAYER)
        return !node_is(node, "MatMul");
    return node_is(node, "AveragePool") || ort_breaks_on_integers(node) ||
           (notes->is_kept && kernel_for(node_float_op(node)));
}

/*
 * Between an integer Conv and a Q, it removes a Clip that holds the Q's whole range. One that
 * misses by less than a step is fused in two ways at once, and the model does not load.
 */
static bool is_almost_idle_clip(const Recipe *recipe, const Node *node)
{
    const Node *layer = node->inputs[0]->producer;
    const Activation *clip =
        activation_making(&recipe->prepared->activations, node_output(node, 0));
    if (clip->curve.kind != CURVE_CLIP || !node_is(layer, "Conv") ||
        !reads_integers(recipe, layer) || node_choice(recipe, layer)->writes_integers ||
        !value_choice(recipe, clip->output)->is_quantized)
        return false;
    Grid grid = value_choice(recipe, clip->output)->grid;
    Extremes range = grid_range(grid);
    float excess = MAX(clip->curve.low - range.least, range.greatest - clip->curve.high);
    return excess > 0 && excess < grid.step;
}

/* It expects a Q after a Relu or a Clip, and without one gives the matrix before no integer kernel.
 */
static bool hides_float_result(const Recipe *recipe, const Node *node)
{
    const Node *layer = node->inputs[0]->producer;
    if (!recipe->options->target->has_mlas_kernels ||
        !(node_is(node, "Relu") || node_is(node, "Clip")) ||
        !(node_is(layer, "MatMul") || node_is(layer, "Gemm")) || !reads_integers(recipe, layer) ||
        node_choice(recipe, layer)->writes_integers || !node_output(node, 0))
        return false;
    const ValueChoice *result = value_choice(recipe, node->outputs[0]);
    return !result->is_quantized || result->is_smoothed;
}

/* No Transpose is moved through this. A Reshape alone would be removed where sizes are fixed. */
static Value *flatten_and_restore(const Builder *builder, Value *value)
{
    Value *shape = BUILD(builder, "Shape", value);
    Value *restored = BUILD(builder, "Reshape", BUILD(builder, "Flatten", value), shape);
    node_set_int(producer_of(restored), "allowzero", 1);
    return restored;
}

static bool slows_before_q(const Recipe *recipe, const Node *node)
{
    return recipe->options->target->has_mlas_kernels && ort_slows_before_q(node) &&
           !reads_integers(recipe, node) && !recipe_writes_integer(recipe, node->inputs[0]) &&
           node_output(node, 0) && value_choice(recipe, node->outputs[0])->is_quantized;
}

Node *write_rear_fence(Writer *writer, const Node *node)
{
    Node *copy = cloned_node(writer, node);
    if (!node_input(node, 0) || !slows_before_q(writer->recipe, node))
        return copy;
    Node *fence = build_after(copy, 0, "Sum");
    return fence ? fence : copy;
}

void write_fences(Writer *writer, const Node *node)
{
    if (!node_input(node, 0))
        return;
    Node *copy = cloned_node(writer, node);
    Builder builder = builder_before(copy);
    if (ort_misreads_axes(node) && !node->inputs[0]->initializer)
        node_set_input(copy, 0, flatten_and_restore(&builder, copy->inputs[0]));
    /* A Sum of one input does nothing, but the runtime neither removes it nor looks through it. */
    if (attracts_integers(writer->recipe, node) || is_almost_idle_clip(writer->recipe, node) ||
        hides_float_result(writer->recipe, node))
        node_set_input(copy, 0, BUILD(&builder, "Sum", copy->inputs[0]));
}
