/* The lists of sizes that a trace has fixed at one batch. */
#include "passes/device/batch_flow.h"

/* Each new size is `kept * old + fixed + each * batch`. */
typedef struct {
    size_t count;
    int64_t kept[MAX_RANK], fixed[MAX_RANK], each[MAX_RANK];
} Sizes;

static bool has_any(const int64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (numbers[i] != 0)
            return true;
    return false;
}

static Value *add_term(const Builder *builder, Value *sum, Value *list, const int64_t *factors,
                       size_t count)
{
    if (!has_any(factors, count))
        return sum;
    Value *term = BUILD(builder, "Mul", list, build_ints(builder, "factors", factors, count));
    return BUILD(builder, "Add", sum, term);
}

/* The passes that follow fold this to a constant wherever one can say it. */
static Value *build_sizes(const BatchFlow *flow, const Builder *builder, const Sizes *sizes,
                          Value *old)
{
    Value *sum = build_ints(builder, "shape", sizes->fixed, sizes->count);
    sum = add_term(builder, sum, old, sizes->kept, sizes->count);
    return add_term(builder, sum, flow->count, sizes->each, sizes->count);
}

/* A size of 0 or -1 in a Reshape's list follows its input. */
static bool follows_batch(const BatchFlow *flow, const Node *node, size_t axis)
{
    const Fact *list = fact_of(flow->facts, node_input(node, 1));
    BatchPlace from = batch_place(flow, node->inputs[0]);
    return node_is(node, "Reshape") && list->elements &&
           (expr_is(list->elements[axis], -1) == ANSWER_YES ||
            (expr_is(list->elements[axis], 0) == ANSWER_YES && from.axis == axis));
}

static bool may_copy_batch(const BatchFlow *flow, const Node *node, size_t axis)
{
    const Fact *list = fact_of(flow->facts, node_input(node, 1));
    return node_is(node, "Reshape") && batch_place(flow, node->inputs[0]).axis == axis &&
           (!list->elements || expr_is(list->elements[axis], 0) != ANSWER_NO);
}

/* `old` is the list that the node has, if it has a size for each axis; or NULL. */
static bool find_sizes(Sizes *sizes, const BatchFlow *flow, const Node *node, const Value *old,
                       size_t batch_axis)
{
    const Fact *result = fact_of(flow->facts, node->outputs[0]);
    size_t listed = 0;
    bool can_keep =
        old && fact_static_count(&listed, fact_of(flow->facts, old)) && listed == result->rank;
    *sizes = (Sizes){.count = result->rank};
    for (size_t axis = 0; axis < result->rank; axis++) {
        int64_t size;
        if (!expr_number(&size, result->dims[axis])) {
            sizes->kept[axis] = 1;
            if (!can_keep || (axis == batch_axis ? !follows_batch(flow, node, axis)
                                                 : may_copy_batch(flow, node, axis)))
                return false;
        } else if (size < 1 || size > INT64_MAX / LARGEST_BATCH ||
                   (axis == batch_axis && size % flow->traced != 0)) {
            return false;
        } else if (axis == batch_axis) {
            sizes->each[axis] = size / flow->traced;
        } else {
            sizes->fixed[axis] = size;
        }
    }
    return true;
}

bool batch_retarget(BatchFlow *flow, Node *node, size_t index, size_t axis)
{
    Sizes sizes;
    Value *old = node_input(node, index);
    if (batch_place(flow, old).is_batched || !find_sizes(&sizes, flow, node, old, axis))
        return false;
    Builder builder = builder_before(node);
    node_set_input(node, index, build_sizes(flow, &builder, &sizes, old));
    return true;
}

static const Expr *product_before(const Fact *fact, size_t axis)
{
    const Expr *product = expr_int(expr_pool(fact->dims[0]), 1);
    for (size_t i = 0; i < axis; i++)
        product = expr_multiply(product, fact->dims[i]);
    return product;
}

/*
 * Any of these places is true. The order guesses what the exporter meant, so that the next nodes
 * can be proved: an axis of its own, then one that it leads other than the last, then one it ends.
 */
static BatchPlace place_after_reshaping(const BatchFlow *flow, const Fact *from, BatchPlace place,
                                        const Fact *to)
{
    const Expr *outer = place.is_inner
                            ? expr_over(product_before(from, place.axis + 1), flow->traced)
                            : product_before(from, place.axis);
    BatchPlace leading = {0}, inner = {0};
    for (size_t axis = 0; axis < to->rank; axis++) {
        bool leads = expr_equal(product_before(to, axis), outer) == ANSWER_YES;
        if (leads && expr_is(to->dims[axis], flow->traced) == ANSWER_YES)
            return (BatchPlace){true, axis, false};
        if (leads && !leading.is_batched)
            leading = (BatchPlace){true, axis, false};
        if (!inner.is_batched &&
            expr_equal(product_before(to, axis + 1), expr_times(outer, flow->traced)) == ANSWER_YES)
            inner = (BatchPlace){true, axis, true};
    }
    return leading.is_batched && (leading.axis + 1 < to->rank || !inner.is_batched) ? leading
                                                                                    : inner;
}

bool batch_reshape(BatchFlow *flow, Node *node)
{
    Value *input = node->inputs[0], *old = node_is(node, "Reshape") ? node_input(node, 1) : NULL;
    BatchPlace place =
        place_after_reshaping(flow, fact_of(flow->facts, input), batch_place(flow, input),
                              fact_of(flow->facts, node->outputs[0]));
    Sizes sizes;
    if (!place.is_batched || !find_sizes(&sizes, flow, node, old, place.axis))
        return false;
    flow->places[node->outputs[0]->id] = place;
    Builder builder = builder_before(node);
    int64_t allows_zero = node_int(node, "allowzero", 0);
    node_become(node, "Reshape", VALUES(input, build_sizes(flow, &builder, &sizes, old)));
    if (allows_zero && has_any(sizes.kept, sizes.count))
        node_set_int(node, "allowzero", allows_zero);
    return true;
}

bool batch_keep_shape(BatchFlow *flow, Node *node)
{
    const Fact *input = fact_of(flow->facts, node->inputs[0]);
    int64_t rank = (int64_t)input->rank, start = node_int(node, "start", 0);
    start = MIN(MAX(start < 0 ? start + rank : start, 0), rank);
    int64_t place = (int64_t)batch_place(flow, node->inputs[0]).axis - start;
    Sizes sizes = {0};
    if (!fact_static_count(&sizes.count, fact_of(flow->facts, node->outputs[0])))
        return false;
    if (place < 0 || place >= (int64_t)sizes.count)
        return true;
    for (size_t i = 0; i < sizes.count; i++)
        sizes.kept[i] = (int64_t)i != place;
    if (!expr_number(&sizes.fixed[place], input->dims[start + place]))
        return false;
    Builder builder = builder_before(node);
    Value *whole = BUILD(&builder, "Shape", node->inputs[0]);
    int64_t picks[MAX_RANK];
    for (size_t i = 0; i < sizes.count; i++)
        picks[i] = start + (int64_t)i;
    Value *now = BUILD(&builder, "Gather", whole, build_ints(&builder, "axes", picks, sizes.count));
    node_become(node, "Identity", VALUES(build_sizes(flow, &builder, &sizes, now)));
    return true;
}

bool batch_repeat(BatchFlow *flow, Node *node, size_t index, BatchPlace place)
{
    const Fact *fact = fact_of(flow->facts, node->inputs[index]);
    if (flow->traced != 1 || place.is_inner || place.axis >= fact->rank)
        return false;
    Sizes times = {.count = fact->rank};
    for (size_t axis = 0; axis < fact->rank; axis++)
        (axis == place.axis ? times.each : times.fixed)[axis] = 1;
    Builder builder = builder_before(node);
    const char *op_type = expr_is(fact->dims[place.axis], 1) == ANSWER_YES ? "Expand" : "Tile";
    node_set_input(
        node, index,
        BUILD(&builder, op_type, node->inputs[index], build_sizes(flow, &builder, &times, NULL)));
    return true;
}
