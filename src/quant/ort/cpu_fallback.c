#include "quant/ort/cpu_fallback.h"

#include "passes/rewrite.h"

static bool is_float_conv(const Recipe *recipe, const Node *node)
{
    return recipe->options->target->runs_float_on_cpu && node_is(node, "Conv") &&
           node_choice(recipe, node)->precision < PRECISION_DYNAMIC &&
           recipe->options->form->precision == PRECISION_STATIC && !node_was_quantized(node);
}

/* A Conv of one tap that keeps the sizes reads each place once. */
static bool is_product(Layer *layer, int64_t *dims, const Facts *facts, const Node *node)
{
    int64_t input[MAX_RANK];
    if (!layer_of(layer, node) || layer->layout.taps > 1 || layer->groups > 1 ||
        !layer->takes_bias || !fact_static_shape(input, fact_of(facts, node->inputs[0])) ||
        !fact_static_shape(dims, fact_of(facts, node->outputs[0])))
        return false;
    Ints strides = node_ints(node, "strides");
    for (size_t axis = 2; axis < layer->weight->rank; axis++)
        if (input[axis] != dims[axis] || (axis - 2 < strides.count && strides.items[axis - 2] != 1))
            return false;
    return true;
}

bool needs_float16_chip(const Recipe *recipe, const Node *node)
{
    Layer layer;
    int64_t dims[MAX_RANK];
    return is_float_conv(recipe, node) && !is_product(&layer, dims, recipe->prepared->facts, node);
}

static Value *as_matrix(const Builder *builder, Value *value, int64_t rows, int64_t columns)
{
    if (!value->initializer)
        return BUILD(builder, "Reshape", value, build_ints(builder, "shape", INTS(rows, columns)));
    return build_constant(builder, "matrix",
                          tensor_reshaped(&builder->graph->model->arena, value->initializer, 2,
                                          (const int64_t[]){rows, columns}));
}

static void write_product(Node *conv, const Layer *layer, const int64_t *dims)
{
    Builder builder = builder_before(conv);
    int64_t depth = (int64_t)layer->depth;
    Value *places = BUILD(&builder, "Reshape", conv->inputs[0],
                          build_ints(&builder, "places", INTS(dims[0], depth, -1)));
    Value *sums =
        BUILD(&builder, "MatMul", as_matrix(&builder, conv->inputs[1], dims[1], depth), places);
    if (node_input(conv, 2))
        sums = BUILD(&builder, "Add", sums, as_matrix(&builder, conv->inputs[2], dims[1], 1));
    Value *stored[] = {conv->inputs[1], node_input(conv, 2)};
    node_become(conv, "Reshape",
                VALUES(sums, build_ints(&builder, "shape", dims, layer->weight->rank)));
    for (size_t i = 0; i < COUNT_OF(stored); i++)
        if (stored[i] && value_constant(stored[i]) && !value_is_read(stored[i]))
            value_remove(stored[i]);
}

void spell_out_float_convs(Model *clone, const Recipe *recipe)
{
    FOR_EACH_NODE(node, recipe->prepared->model->graph) {
        Layer layer;
        int64_t dims[MAX_RANK];
        if (is_float_conv(recipe, node) && !clone->arena.failed &&
            is_product(&layer, dims, recipe->prepared->facts, node))
            write_product(clone->nodes.items[node->id], &layer, dims);
    }
}
