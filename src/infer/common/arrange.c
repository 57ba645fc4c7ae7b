/* Operators that reorder, join, cut or repeat elements. */
#include "infer/common/rules.h"
#include "infer/engine/contents.h"
#include "infer/engine/engine.h"

static void output_view(Inference *in, size_t output, const ContentsView *view)
{
    Contents contents;
    if (infer_viewed_contents(&contents, in, output, 0, view))
        infer_output_contents(in, output, &contents);
}

void infer_transpose(Inference *in)
{
    Ints order = node_ints(in->node, "perm");
    Shape data = order.count > 0 ? infer_ranked(in, 0, order.count) : infer_shape(in, 0);
    Shape shape = data;
    ContentsView plain = view_of(infer_input(in, 0)), view = {0};
    uint64_t seen = 0;
    for (size_t axis = 0; axis < data.rank; axis++) {
        size_t source = data.rank - 1 - axis;
        if (order.count > 0)
            infer_distinct_axis(&source, &seen, in, order.items[axis], data.rank);
        shape.dims[axis] = data.dims[source];
        view.strides[axis] = plain.strides[source];
    }
    infer_output(in, 0, infer_element(in, 0), &shape);
    output_view(in, 0, &view);
}

/* The input that the others must match: one that has elements, if there is any. */
static size_t leading_input(Inference *in)
{
    size_t leader = 0;
    for (size_t input = in->node->input_count; input-- > 0;) {
        const Fact *fact = infer_input(in, input), *best = infer_input(in, leader);
        if (fact->has_rank && (!best->has_rank || fact_is_empty(fact) != ANSWER_YES ||
                               fact_is_empty(best) == ANSWER_YES))
            leader = input;
    }
    return leader;
}

/* Checks one input against the leader, and returns what it adds along the axis. */
static const Expr *join_input(Inference *in, Shape *shape, size_t leader, size_t input, size_t axis)
{
    const Fact *fact = infer_input(in, input);
    if (!fact->has_rank)
        return infer_unknown(in);
    /* ONNX Runtime does not hold an input without elements to the shape of the others. */
    if (fact_is_empty(fact) == ANSWER_YES)
        return fact->rank == shape->rank ? fact->dims[axis] : infer_number(in, 0);
    if (fact->rank != shape->rank) {
        infer_conflict(in, "cannot join inputs of rank %zu and %zu", shape->rank, fact->rank);
        return infer_unknown(in);
    }
    for (size_t other = 0; other < shape->rank; other++) {
        if (other == axis)
            continue;
        const Expr *size = infer_same_dims(in, leader, (int64_t)other, input, (int64_t)other);
        shape->dims[other] = expr_plainer(expr_resolve(shape->dims[other]), size);
    }
    return fact->dims[axis];
}

static void join_contents(Inference *in, const Shape *shape, size_t axis)
{
    Contents joined = {0}, part;
    if (!infer_output_is_small(in, 0) ||
        fact_is_empty(infer_value(in, node_output(in->node, 0))) != ANSWER_NO)
        return;
    size_t rows = (size_t)expr_least(infer_product(in, shape, 0, axis));
    for (size_t row = 0; row < rows; row++) {
        for (size_t input = 0; input < in->node->input_count; input++) {
            if (fact_is_empty(infer_input(in, input)) == ANSWER_YES)
                continue;
            if (!infer_contents(&part, in, input) ||
                joined.count + part.count / rows > MAX_ELEMENTS)
                return;
            size_t length = part.count / rows;
            memcpy(joined.items + joined.count, part.items + row * length, length * sizeof(Ratio));
            joined.count += length;
        }
    }
    infer_output_contents(in, 0, &joined);
}

void infer_concat(Inference *in)
{
    size_t leader = leading_input(in), axis = 0;
    Shape shape = infer_shape(in, leader);
    ElementType element = infer_element(in, leader);
    if (!shape.has_rank || !infer_axis(&axis, in, node_int(in->node, "axis", 1), shape.rank)) {
        infer_output(in, 0, element, NULL);
        return;
    }
    const Expr *total = infer_number(in, 0);
    for (size_t input = 0; input < in->node->input_count; input++)
        total = expr_add(total, join_input(in, &shape, leader, input, axis));
    shape.dims[axis] = total;
    infer_output(in, 0, element, &shape);
    join_contents(in, &shape, axis);
}

static void check_parts(Inference *in, ExprList parts, const Expr *size)
{
    const Expr *total = infer_number(in, 0);
    for (size_t i = 0; i < parts.count; i++)
        total = expr_add(total, parts.items[i]);
    if (parts.count != in->node->output_count)
        infer_conflict(in, "lists %zu sizes for %zu outputs", parts.count, in->node->output_count);
    else if (expr_equal(size, total) == ANSWER_NO)
        infer_conflict(in, "cannot split %s into parts that add up to %s",
                       expr_string(in->arena, size), expr_string(in->arena, total));
    else
        infer_same(in, size, total);
}

static const Expr *part_size(Inference *in, ExprList parts, const Expr *size, size_t output)
{
    int64_t count = (int64_t)in->node->output_count;
    if (output < parts.count)
        return parts.items[output];
    if (parts.given && !parts.known)
        return infer_size_from(in, 1, size);
    if (!node_attribute(in->node, "num_outputs"))
        return infer_exact_share(in, size, infer_number(in, count));
    const Expr *chunk = expr_over_up(size, MAX(count, 1));
    return (int64_t)output < count - 1 ? chunk : expr_subtract(size, expr_times(chunk, count - 1));
}

void infer_split(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    size_t axis = 0;
    if (!shape.has_rank || !infer_axis(&axis, in, node_int(in->node, "axis", 0), shape.rank)) {
        for (size_t output = 0; output < in->node->output_count; output++)
            infer_output(in, output, infer_element(in, 0), NULL);
        return;
    }
    const Expr *size = shape.dims[axis];
    ExprList parts = infer_list(in, 1, "split");
    if (parts.count > 0)
        check_parts(in, parts, size);
    else if (node_attribute(in->node, "num_outputs") &&
             expr_greatest(part_size(in, parts, size, in->node->output_count - 1)) < 0)
        infer_conflict(in, "cannot split %s into %zu parts of which only the last is smaller",
                       expr_string(in->arena, size), in->node->output_count);
    ContentsView view = view_of(infer_input(in, 0));
    bool has_view = true;
    for (size_t output = 0; output < in->node->output_count; output++) {
        int64_t length;
        shape.dims[axis] = part_size(in, parts, size, output);
        infer_output(in, output, infer_element(in, 0), &shape);
        has_view = has_view && expr_number(&length, shape.dims[axis]) && length >= 0 &&
                   length <= MAX_ELEMENTS;
        if (has_view) {
            output_view(in, output, &view);
            view.first += length * view.strides[axis];
        }
    }
}

void infer_expand(Inference *in)
{
    Shape data = infer_shape(in, 0), target = infer_listed_shape(in, 1, NULL);
    Shape shape = infer_broadcast(in, &data, &target);
    infer_output(in, 0, infer_element(in, 0), &shape);
    Contents contents;
    if (infer_broadcast_contents(&contents, in, 0))
        infer_output_contents(in, 0, &contents);
}

void infer_tile(Inference *in)
{
    Shape repeats = infer_listed_shape(in, 1, NULL);
    Shape shape = repeats.has_rank ? infer_ranked(in, 0, repeats.rank) : infer_shape(in, 0);
    for (size_t axis = 0; axis < shape.rank; axis++) {
        const Expr *times = repeats.has_rank ? repeats.dims[axis] : infer_size_from(in, 1, NULL);
        shape.dims[axis] = expr_multiply(shape.dims[axis], times);
    }
    infer_output(in, 0, infer_element(in, 0), &shape);
}

enum { PAD_AMOUNTS = 1, PAD_AXES = 3 };

static Shape padded(Inference *in)
{
    ExprList pads = infer_list(in, PAD_AMOUNTS, "pads");
    IntList axes = infer_ints(in, PAD_AXES, NULL);
    Shape shape =
        pads.known && !axes.given ? infer_ranked(in, 0, pads.count / 2) : infer_shape(in, 0);
    if (!shape.has_rank || (axes.given && !axes.known))
        return shape.has_rank ? infer_unknown_shape(in, shape.rank) : shape;
    size_t count = axes.given ? axes.count : shape.rank;
    if (pads.known && pads.count != 2 * count) {
        infer_conflict(in, "lists %zu pads for %zu axes", pads.count, count);
        return shape;
    }
    uint64_t seen = 0;
    for (size_t i = 0; i < count; i++) {
        size_t axis = i;
        if (axes.given && !infer_distinct_axis(&axis, &seen, in, axes.items[i], shape.rank))
            break;
        shape.dims[axis] =
            pads.known ? expr_add(shape.dims[axis], expr_add(pads.items[i], pads.items[count + i]))
                       : infer_size_from(in, PAD_AMOUNTS, NULL);
    }
    return shape;
}

void infer_pad(Inference *in)
{
    Shape shape = padded(in);
    infer_output(in, 0, infer_element(in, 0), &shape);
}
