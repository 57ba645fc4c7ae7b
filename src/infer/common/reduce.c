/* Operators that reduce axes or select elements by their values. */
#include "infer/common/rules.h"
#include "infer/engine/contents.h"
#include "infer/engine/engine.h"

enum { MOST_COUNTED = 1 << 16, MOST_READERS = 64 };

static Shape reduced(Inference *in, Shape shape, uint64_t mask)
{
    bool keeps_axes = node_int(in->node, "keepdims", 1);
    for (size_t axis = shape.rank; axis-- > 0;) {
        if (has_axis(mask, axis) && keeps_axes)
            shape.dims[axis] = infer_number(in, 1);
        else if (has_axis(mask, axis))
            shape_remove(&shape, axis);
    }
    return shape;
}

static Shape reduced_somewhere(Inference *in, Shape shape)
{
    if (!node_int(in->node, "keepdims", 1)) {
        bool one_axis = infer_list(in, 1, NULL).count == 1 && shape.rank > 0;
        return one_axis ? infer_unknown_shape(in, shape.rank - 1) : (Shape){0};
    }
    for (size_t axis = 0; axis < shape.rank; axis++) {
        if (expr_is(shape.dims[axis], 1) != ANSWER_YES)
            shape.dims[axis] = symbol_derived(shape.dims[axis], shape.dims[axis],
                                              expr_least(shape.dims[axis]) > 0);
    }
    return shape;
}

static Shape reduced_shape(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    IntList axes = infer_ints(in, 1, "axes");
    uint64_t mask = UINT64_MAX;
    if (axes.given && !axes.known)
        return reduced_somewhere(in, shape);
    if (axes.count == 0 && node_int(in->node, "noop_with_empty_axes", 0))
        return shape;
    if (axes.count == 0 && !node_int(in->node, "keepdims", 1))
        return shape_scalar();
    if (axes.count > 0 && shape.rank > 0)
        infer_axes(&mask, in, axes, shape.rank);
    return reduced(in, shape, mask);
}

/* A list of sizes reduced to one, as in a count of elements. */
static void reduce_contents(Inference *in)
{
    static const struct {
        const char *op_type;
        const Expr *(*combine)(const Expr *, const Expr *);
    } reductions[] = {
        {"ReduceMax", expr_max},
        {"ReduceMin", expr_min},
        {"ReduceProd", expr_multiply},
        {"ReduceSum", expr_add},
    };
    Contents contents;
    if (!infer_input(in, 0)->elements || !infer_contents(&contents, in, 0) || contents.count == 0)
        return;
    for (size_t i = 0; i < COUNT_OF(reductions); i++) {
        if (!node_is(in->node, reductions[i].op_type))
            continue;
        const Expr *total = contents.items[0].numerator;
        for (size_t k = 1; k < contents.count; k++)
            total = reductions[i].combine(total, contents.items[k].numerator);
        infer_output_contents(in, 0, &(Contents){1, {{total, 1}}});
    }
}

void infer_reduce(Inference *in)
{
    Shape shape = reduced_shape(in);
    infer_output(in, 0, infer_element(in, 0), &shape);
    reduce_contents(in);
}

void infer_arg_reduce(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    size_t axis;
    if (shape.rank > 0 && infer_axis(&axis, in, node_int(in->node, "axis", 0), shape.rank))
        shape = reduced(in, shape, UINT64_C(1) << axis);
    infer_output(in, 0, ELEMENT_INT64, &shape);
}

static const Expr *kept_count(Inference *in, const Expr *size)
{
    const Expr *count = node_attribute(in->node, "k") ? infer_number(in, node_int(in->node, "k", 0))
                                                      : infer_scalar(in, 1);
    if (!count)
        return infer_size_from(in, 1, size);
    Answer fits = expr_at_most(count, size);
    if (fits == ANSWER_NO)
        infer_conflict(in, "cannot keep %s of %s elements", expr_string(in->arena, count),
                       expr_string(in->arena, size));
    else if (fits == ANSWER_UNKNOWN && expr_is_determined(size))
        infer_at_least(in, expr_subtract(size, count), 0);
    return count;
}

void infer_top_k(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    size_t axis;
    if (shape.has_rank && infer_axis(&axis, in, node_int(in->node, "axis", -1), shape.rank))
        shape.dims[axis] = kept_count(in, shape.dims[axis]);
    infer_output(in, 0, infer_element(in, 0), &shape);
    infer_output(in, 1, ELEMENT_INT64, &shape);
}

/* Before Range existed, exporters counted with NonZero over a tensor of ones. */
static bool is_all_ones(const Value *value)
{
    const Node *producer = value ? value->producer : NULL;
    if (node_is(producer, "Cast") && node_input(producer, 0))
        producer = producer->inputs[0]->producer;
    const Tensor *fill =
        node_is(producer, "ConstantOfShape") ? node_tensor(producer, "value") : NULL;
    return fill && tensor_is_readable(fill) && fill->count == 1 && tensor_real(fill, 0) == 1;
}

/* Indexing by a mask exports one NonZero for each use of the mask; all find the same. */
static const Expr *earlier_count(Inference *in)
{
    const Value *mask = node_input(in->node, 0);
    size_t looked_at = 0;
    if (!mask || in->engine->depth > 0)
        return NULL;
    FOR_EACH_USE(use, mask) {
        const Fact *found = infer_value(in, node_output(use->node, 0));
        if (node_is(use->node, "NonZero") && use->index == 0 &&
            use->node->graph == in->node->graph && found->rank == 2)
            return found->dims[1];
        if (++looked_at == MOST_READERS)
            break;
    }
    return NULL;
}

static const Expr *non_zero_count(Inference *in, const Shape *data)
{
    const Tensor *constant = infer_constant(in, 0);
    if (constant && constant->count <= MOST_COUNTED) {
        int64_t count = 0;
        for (size_t i = 0; i < constant->count; i++)
            count += tensor_real(constant, i) != 0;
        return infer_number(in, count);
    }
    const Expr *earlier = earlier_count(in);
    if (earlier)
        return earlier;
    const Expr *all = infer_product(in, data, 0, data->rank);
    return is_all_ones(node_input(in->node, 0)) ? all : infer_data_size(in, 0, all);
}

void infer_non_zero(Inference *in)
{
    Shape data = infer_shape(in, 0);
    /* For a scalar, ONNX gives no rows and ONNX Runtime one. */
    const Expr *rows = data.rank > 0 ? infer_number(in, (int64_t)data.rank) : infer_unknown(in);
    Shape shape = SHAPE(rows, non_zero_count(in, &data));
    infer_output(in, 0, ELEMENT_INT64, &shape);
}

void infer_non_max_suppression(Inference *in)
{
    enum { BOXES, SCORES, MOST_PER_CLASS };
    enum { INDEX_COLUMNS = 3 }; /* batch, class, box */
    infer_ranked(in, BOXES, 3);
    Shape scores = infer_ranked(in, SCORES, 3);
    infer_same_dims(in, BOXES, 0, SCORES, 0);
    const Expr *per_class = infer_same_dims(in, BOXES, 1, SCORES, 2);
    int64_t limit;
    if (infer_int(&limit, in, MOST_PER_CLASS))
        per_class = expr_min(per_class, infer_number(in, MAX(limit, 0)));
    const Expr *most = expr_multiply(infer_product(in, &scores, 0, 2), per_class);
    Shape shape = SHAPE(infer_data_size(in, 0, most), infer_number(in, INDEX_COLUMNS));
    infer_output(in, 0, ELEMENT_INT64, &shape);
}
