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

bool projection_of(Layer *layer, const Node *node)
{
    return node_is(node, "Conv") && layer_of(layer, node) && layer->layout.taps == 1 &&
           layer->groups == 1 && layer->depth >= LEAST_DEPTH && layer->takes_bias &&
           layer->weight->rank < MAX_RANK && all_are(node_ints(node, "strides"), 1) &&
           all_are(node_ints(node, "pads"), 0);
}

bool projection_writes_floats(Layer *layer, const Recipe *recipe, const Node *node)
{
    return reads_integers(recipe, node) && !node_choice(recipe, node)->writes_integers &&
           projection_of(layer, node);
}

bool reshape_parts_channels(size_t *anchors, const Facts *facts, const Node *node)
{
    if (!node_is(node, "Reshape"))
        return false;
    const Fact *before = fact_of(facts, node->inputs[0]), *after = fact_of(facts, node->outputs[0]);
    int64_t count;
    if (!before->has_rank || !after->has_rank || after->rank != before->rank + 1 ||
        !expr_number(&count, after->dims[1]) || fact_is_empty(after) != ANSWER_NO)
        return false;
    for (size_t axis = 0; axis < before->rank; axis++)
        if (axis != 1 &&
            expr_equal(before->dims[axis], after->dims[axis + (axis > 1)]) != ANSWER_YES)
            return false;
    *anchors = (size_t)count;
    return true;
}

static size_t rank_at(const Site *site)
{
    return site->node->inputs[1]->initializer->rank;
}

Value *projection_integers(const Site *site)
{
    return site->copy->inputs[0]->producer->inputs[0];
}

Value *projection_flatten(const Site *site, Value *map)
{
    Value *rows = BUILD(&site->builder, "Flatten", map);
    node_set_int(producer_of(rows), "axis", (int64_t)rank_at(site) - 1);
    return rows;
}

Value *projection_dequantize(const Site *site, Value *rows)
{
    const Node *entry = site->copy->inputs[0]->producer;
    return BUILD(&site->builder, "DequantizeLinear", rows, entry->inputs[1], entry->inputs[2]);
}

Value *build_projection(const Builder *builder, Value *rows, Value *weight, Value *bias)
{
    Value *product = BUILD(builder, "Gemm", rows, weight);
    node_set_int(producer_of(product), "transB", 1);
    if (bias)
        node_add_input(producer_of(product), bias);
    return product;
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
static Value *reshape_rows(const Site *site, Value *rows, Value *map, const int64_t *last,
                           size_t count)
{
    const Builder *builder = &site->builder;
    const Fact *fact = fact_of(site->facts, site->node->inputs[0]);
    size_t sides = rank_at(site) - 1;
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

Value *projection_unflatten(const Site *site, Value *rows, Value *map, const int64_t *channels,
                            size_t count)
{
    return build_channels_first(&site->builder, reshape_rows(site, rows, map, channels, count),
                                rank_at(site) - 1 + count, count);
}

/* Parting them while they are last lets the runtime merge our Transpose with the next one. */
static void part_channels_last(const Site *site, const Layer *layer, Value *rows, Value *map)
{
    FOR_EACH_USE(use, site->node->outputs[0]) {
        size_t anchors;
        if (use->index != 0 || use->node->graph != site->node->graph ||
            reads_integers(site->recipe, use->node) ||
            !reshape_parts_channels(&anchors, site->facts, use->node))
            continue;
        Node *reshape = site->model->nodes.items[use->node->id];
        value_take_over(
            reshape->outputs[0],
            projection_unflatten(site, rows, map,
                                 INTS((int64_t)anchors, (int64_t)(layer->outputs / anchors))));
        node_remove(reshape);
    }
}

void project_by_gemm(const Site *site)
{
    Layer layer;
    if (!projection_writes_floats(&layer, site->recipe, site->node))
        return;
    Node *copy = site->copy;
    Value *map = build_channels_last(&site->builder, projection_integers(site), rank_at(site));
    flatten_weight(site, &layer);
    Value *rows =
        build_projection(&site->builder, projection_dequantize(site, projection_flatten(site, map)),
                         copy->inputs[1], node_input(copy, 2));
    part_channels_last(site, &layer, rows, map);
    value_take_over(copy->outputs[0],
                    projection_unflatten(site, rows, map, INTS((int64_t)layer.outputs)));
    node_remove(copy);
}
