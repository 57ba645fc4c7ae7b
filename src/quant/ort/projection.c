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

/* A row for each output, as it lies in memory already. */
static void flatten_weight(const Site *site, const Layer *layer)
{
    Value *weight = site->copy->inputs[1]->producer->inputs[0];
    int64_t dims[] = {(int64_t)layer->outputs, (int64_t)layer->depth};
    value_set_initializer(
        weight, tensor_reshaped(&site->model->arena, weight->initializer, COUNT_OF(dims), dims));
}

/* Gives the rows of the product the batch and the sides of `map`, and then these last axes. */
static Value *unflatten(const Site *site, Value *rows, Value *map, const int64_t *last,
                        size_t count)
{
    const Builder *builder = &site->builder;
    const Fact *fact = fact_of(site->facts, site->node->inputs[0]);
    size_t sides = site->node->inputs[1]->initializer->rank - 1;
    int64_t dims[MAX_RANK];
    if (fact_static_shape(dims, fact)) {
        memmove(dims + 1, dims + 2, (sides - 1) * sizeof *dims);
        memcpy(dims + sides, last, count * sizeof *dims);
        return BUILD(builder, "Reshape", rows, build_ints(builder, "shape", dims, sides + count));
    }
    Value *first =
        BUILD(builder, "Slice", BUILD(builder, "Shape", map), build_ints(builder, "start", INTS(0)),
              build_ints(builder, "end", INTS(-1)));
    Value *shape = BUILD(builder, "Concat", first, build_ints(builder, "channels", last, count));
    node_set_int(producer_of(shape), "axis", 0);
    return BUILD(builder, "Reshape", rows, shape);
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
static void part_channels_last(const Site *site, Value *rows, Value *map, size_t rank)
{
    FOR_EACH_USE(use, site->node->outputs[0]) {
        int64_t parts[2];
        Node *reshape = site->model->nodes.items[use->node->id];
        if (use->index != 0 || !parts_channels(parts, site, use->node))
            continue;
        Value *parted = unflatten(site, rows, map, parts, COUNT_OF(parts));
        build_channels_first(&site->builder, reshape->outputs[0], parted, rank + 1, 2);
        node_remove(reshape);
    }
}

void project_by_gemm(const Site *site)
{
    Layer layer;
    if (!is_float_projection(&layer, site))
        return;
    const Builder *builder = &site->builder;
    Node *copy = site->copy;
    size_t rank = layer.weight->rank;
    const Node *entry = copy->inputs[0]->producer;
    Value *map = build_channels_last(builder, entry->inputs[0], rank);
    Value *integers = BUILD(builder, "Flatten", map);
    node_set_int(producer_of(integers), "axis", (int64_t)rank - 1);
    flatten_weight(site, &layer);
    Value *rows =
        BUILD(builder, "Gemm",
              BUILD(builder, "DequantizeLinear", integers, entry->inputs[1], entry->inputs[2]),
              copy->inputs[1]);
    node_set_int(producer_of(rows), "transB", 1);
    if (node_input(copy, 2))
        node_add_input(producer_of(rows), copy->inputs[2]);
    part_channels_last(site, rows, map, rank);
    Value *result = unflatten(site, rows, map, INTS((int64_t)layer.outputs));
    build_channels_first(builder, copy->outputs[0], result, rank, 1);
    node_remove(copy);
}
