#include "quant/ort/projection.h"

#include "ir/attribute.h"
#include "ir/edit.h"
#include "ir/query.h"

/* With fewer channels to sum, moving the result back takes longer than the integers save. */
enum { LEAST_DEPTH = 32 };

static bool all_are(Ints ints, int64_t value)
{
    for (size_t i = 0; i < ints.count; i++)
        if (ints.items[i] != value)
            return false;
    return true;
}

static bool is_float_projection(Layer *layer, const Site *site)
{
    const Node *node = site->node;
    const NodeChoice *choice = node_choice(site->recipe, node);
    return node_is(node, "Conv") && reads_integers(site->recipe, node) &&
           !choice->writes_integers && layer_of(layer, node) && layer->layout.taps == 1 &&
           layer->groups == 1 && layer->depth >= LEAST_DEPTH && layer->takes_bias &&
           layer->weight->rank < MAX_RANK && all_are(node_ints(node, "strides"), 1) &&
           all_are(node_ints(node, "pads"), 0);
}

static void transpose_weight(const Site *site, const Layer *layer)
{
    Node *dequantizer = site->copy->inputs[1]->producer;
    Value *weight = dequantizer->inputs[0];
    int64_t dims[] = {(int64_t)layer->depth, (int64_t)layer->outputs};
    Tensor *matrix = tensor_new(&site->model->arena, ELEMENT_INT8, COUNT_OF(dims), dims);
    for (size_t i = 0; matrix && i < matrix->count; i++) {
        size_t input = i / layer->outputs, output = i % layer->outputs;
        tensor_set_int(matrix, i, tensor_int(weight->initializer, output * layer->depth + input));
    }
    value_set_initializer(weight, matrix);
    if (node_attribute(dequantizer, "axis"))
        node_set_int(dequantizer, "axis", 1);
}

static Value *negated_bias(const Site *site, const Node *dequantizer)
{
    const Tensor *integers = dequantizer->inputs[0]->initializer;
    const Tensor *steps = dequantizer->inputs[1]->initializer;
    Tensor *bias = tensor_new(&site->model->arena, ELEMENT_FLOAT, 1,
                              (const int64_t[]){(int64_t)integers->count});
    for (size_t i = 0; bias && i < bias->count; i++)
        tensor_set_real(bias, i, -tensor_real(integers, i) * tensor_real(steps, i % steps->count));
    return build_constant(&site->builder, "negated_bias", bias);
}

/* Whether it only parts the channels into two axes, as into anchors and what each predicts. */
static bool parts_channels(int64_t parts[2], const Site *site, const Node *node)
{
    if (!node_is(node, "Reshape") || node->graph != site->node->graph ||
        reads_integers(site->recipe, node))
        return false;
    const Fact *before = fact_of(site->facts, node->inputs[0]);
    const Fact *after = fact_of(site->facts, node->outputs[0]);
    if (!before->has_rank || !after->has_rank || after->rank != before->rank + 1 ||
        !expr_number(&parts[0], after->dims[1]) || !expr_number(&parts[1], after->dims[2]))
        return false;
    for (size_t axis = 0; axis < before->rank; axis++)
        if (axis != 1 &&
            expr_equal(before->dims[axis], after->dims[axis + (axis > 1)]) != ANSWER_YES)
            return false;
    return fact_is_empty(after) == ANSWER_NO;
}

/* Parting them while they are last lets the runtime merge our Transpose with the next one. */
static void part_channels_last(const Site *site, Value *result, size_t rank)
{
    const Builder *builder = &site->builder;
    FOR_EACH_USE(use, site->node->outputs[0]) {
        int64_t shape[MAX_RANK] = {0};
        Node *reshape = site->model->nodes.items[use->node->id];
        if (use->index != 0 || !parts_channels(shape + rank - 1, site, use->node))
            continue;
        Value *parted =
            BUILD(builder, "Reshape", result, build_ints(builder, "shape", shape, rank + 1));
        build_channels_first(builder, reshape->outputs[0], parted, rank + 1, 2);
        node_remove(reshape);
    }
}

void project_by_matmul(const Site *site)
{
    Layer layer;
    if (!is_float_projection(&layer, site))
        return;
    Node *copy = site->copy;
    size_t rank = layer.weight->rank;
    const Node *entry = copy->inputs[0]->producer;
    Value *integers = build_channels_last(&site->builder, entry->inputs[0], rank);
    Value *rows =
        BUILD(&site->builder, "DequantizeLinear", integers, entry->inputs[1], entry->inputs[2]);
    transpose_weight(site, &layer);
    Value *result = BUILD(&site->builder, "MatMul", rows, copy->inputs[1]);
    /* An Add would cost the integer kernel; see bias.c. */
    if (node_input(copy, 2))
        result =
            BUILD(&site->builder, "Sub", result, negated_bias(site, copy->inputs[2]->producer));
    part_channels_last(site, result, rank);
    build_channels_first(&site->builder, copy->outputs[0], result, rank, 1);
    node_remove(copy);
}
