#include "quant/ort/fences.h"

#include "analysis/flow/quantized.h"
#include "ir/attribute.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "quant/ort/kernels.h"
#include "quant/ort/site.h"
#include "target/fusion.h"
#include "target/ort_quirks.h"

/* ONNX Runtime moves a DQ down, and a Q up, through such nodes. */
static bool is_float_mover(const Recipe *recipe, const Node *node)
{
    return node && notes_of(recipe->prepared, node)->kind == KIND_MOVER &&
           (node_has_trait(node, OP_MOVES_DATA) || node_is(node, "MaxPool")) &&
           !reads_integers(recipe, node);
}

static bool dq_may_reach(const Recipe *recipe, const Value *value)
{
    while (is_float_mover(recipe, value->producer))
        value = value->producer->inputs[0];
    return recipe_writes_integer(recipe, value);
}

static bool q_may_reach(const Recipe *recipe, const Value *value)
{
    while (value && is_float_mover(recipe, value_only_user(value)))
        value = node_output(value_only_user(value), 0);
    return value && value_choice(recipe, value)->is_quantized;
}

/* It quantizes these itself when it finds them between a DQ and a Q, and badly. */
static bool attracts_integers(const Recipe *recipe, const Node *node)
{
    if (node_choice(recipe, node)->precision >= PRECISION_DYNAMIC)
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

/* It gives each reader of a DQ its own, and then no longer sees the one function that they make. */
static bool shares_conversion(const Writer *writer, const Node *node, size_t index)
{
    const Recipe *recipe = writer->recipe;
    const Value *input = node->inputs[index];
    const Activation *activation = activation_holding(&recipe->prepared->activations, node);
    return input && input == activation->input && input->use_count > 1 && fits_kernels(recipe) &&
           !reads_integers(recipe, node) && recipe_writes_integer(recipe, input) &&
           activation->node_count > 1 &&
           node_is_dequantize(producer_of(cloned_node(writer, node)->inputs[index]));
}

/*
 * A Sum of one input does nothing, but the runtime neither removes it nor looks through it. Readers
 * share one, and so also the DQ before it and any change of layout after it.
 */
static void fence_input(const Writer *writer, Node *copy, size_t index)
{
    Value *input = copy->inputs[index], *fenced = NULL;
    if (!input)
        return;
    FOR_EACH_USE(use, input)
        if (node_is(use->node, "Sum") && use->node->graph == copy->graph &&
            !original_of(writer->recipe, use->node))
            fenced = node_output(use->node, 0);
    Builder builder = builder_before(copy);
    node_set_input(copy, index, fenced ? fenced : BUILD(&builder, "Sum", input));
}

/* No Transpose is moved through this. A Reshape alone would be removed where sizes are fixed. */
static Value *flatten_and_restore(const Builder *builder, Value *value)
{
    Value *shape = BUILD(builder, "Shape", value);
    Value *restored = BUILD(builder, "Reshape", BUILD(builder, "Flatten", value), shape);
    node_set_int(producer_of(restored), "allowzero", 1);
    return restored;
}

static bool slows_after_dq(const Recipe *recipe, const Node *node)
{
    return recipe->options->target->has_mlas_kernels && !reads_integers(recipe, node) &&
           ort_transposes_bytes_slowly(recipe->prepared->facts, node) &&
           dq_may_reach(recipe, node->inputs[0]);
}

static bool slows_before_q(const Recipe *recipe, const Node *node)
{
    return recipe->options->target->has_mlas_kernels && !reads_integers(recipe, node) &&
           ort_slows_before_q(recipe->prepared->facts, node) &&
           q_may_reach(recipe, node_output(node, 0));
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
    if ((attracts_integers(writer->recipe, node) &&
         dq_may_reach(writer->recipe, node->inputs[0])) ||
        is_almost_idle_clip(writer->recipe, node) || slows_after_dq(writer->recipe, node))
        fence_input(writer, copy, 0);
    for (size_t i = 0; i < node->input_count; i++)
        if (shares_conversion(writer, node, i))
            fence_input(writer, copy, i);
}

void fence_float_products(Writer *writer)
{
    const Recipe *recipe = writer->recipe;
    if (!recipe->options->target->has_mlas_kernels)
        return;
    FOR_EACH_PLANNED_NODE(node, recipe->prepared) {
        Node *copy = cloned_node(writer, node);
        if (ort_kernel_writes_floats(node) && reads_integers(recipe, node) &&
            !writer->model->arena.failed && value_seems_quantized(copy->outputs[0]))
            build_after(copy, 0, "Sum");
    }
}
