/* How a rule reads its node's inputs and states its outputs. */
#include <inttypes.h>

#include "infer/engine/contents.h"
#include "infer/engine/engine.h"

/* Split may list a size for each of very many outputs. */
enum { LONGEST_LIST = 1 << 16 };

const Fact *infer_value(Inference *in, const Value *value)
{
    return fact_of(in->engine->facts, value);
}

const Fact *infer_input(Inference *in, size_t input)
{
    return infer_value(in, node_input(in->node, input));
}

bool infer_has_input(const Inference *in, size_t input)
{
    return node_input(in->node, input) != NULL;
}

ElementType infer_element(Inference *in, size_t input)
{
    return infer_input(in, input)->element;
}

Shape infer_shape(Inference *in, size_t input)
{
    return shape_of_fact(infer_input(in, input));
}

Shape infer_ranked(Inference *in, size_t input, size_t rank)
{
    const Fact *fact = infer_input(in, input);
    if (fact->has_rank && fact->rank == rank)
        return shape_of_fact(fact);
    if (fact->has_rank)
        infer_conflict(in, "needs rank %zu for input %zu, which has rank %zu", rank, input,
                       fact->rank);
    return infer_unknown_shape(in, rank);
}

const Expr *infer_dim(Inference *in, size_t input, int64_t axis)
{
    const Fact *fact = infer_input(in, input);
    int64_t rank = (int64_t)fact->rank;
    if (axis < -rank || axis >= rank)
        return infer_unknown(in);
    return fact->dims[axis < 0 ? axis + rank : axis];
}

const Tensor *infer_constant(Inference *in, size_t input)
{
    return infer_input(in, input)->constant;
}

IntList infer_ints(Inference *in, size_t input, const char *attribute)
{
    if (!infer_has_input(in, input)) {
        const Attribute *found = attribute ? node_attribute(in->node, attribute) : NULL;
        if (!found || found->kind != ATTRIBUTE_INTS || found->reference)
            return (IntList){.given = found != NULL};
        return (IntList){true, true, found->count, found->integers};
    }
    const Tensor *tensor = infer_constant(in, input);
    if (!tensor && fact_is_empty(infer_input(in, input)) == ANSWER_YES)
        return (IntList){.given = true, .known = true};
    if (!tensor || tensor->count > LONGEST_LIST)
        return (IntList){.given = true};
    int64_t *items = ARENA_ARRAY(in->arena, int64_t, tensor->count);
    if (!items)
        return (IntList){.given = true};
    for (size_t i = 0; i < tensor->count; i++)
        items[i] = tensor_int(tensor, i);
    return (IntList){true, true, tensor->count, items};
}

ExprList infer_list(Inference *in, size_t input, const char *attribute)
{
    size_t count;
    const Expr *const *elements = infer_elements(in, input, MAX_ELEMENTS);
    if (elements && fact_static_count(&count, infer_input(in, input)))
        return (ExprList){true, true, count, elements};
    IntList numbers = infer_ints(in, input, attribute);
    const Expr **items = ARENA_ARRAY(in->arena, const Expr *, numbers.count);
    if (!numbers.known || !items)
        return (ExprList){.given = numbers.given};
    for (size_t i = 0; i < numbers.count; i++)
        items[i] = infer_number(in, numbers.items[i]);
    return (ExprList){true, true, numbers.count, items};
}

const Expr *infer_scalar(Inference *in, size_t input)
{
    size_t count;
    const Fact *fact = infer_input(in, input);
    if (!fact_static_count(&count, fact) || count != 1)
        return NULL;
    if (fact->constant)
        return infer_number(in, tensor_int(fact->constant, 0));
    const Expr *const *elements = infer_elements(in, input, 1);
    return elements ? elements[0] : NULL;
}

bool infer_int(int64_t *value, Inference *in, size_t input)
{
    const Tensor *tensor = infer_constant(in, input);
    if (!tensor || tensor->count != 1)
        return false;
    *value = tensor_int(tensor, 0);
    return true;
}

bool infer_axis(size_t *axis, Inference *in, int64_t given, size_t rank)
{
    if (given < -(int64_t)rank || given >= (int64_t)rank) {
        infer_conflict(in, "has no axis %" PRId64 " in a shape of rank %zu", given, rank);
        return false;
    }
    *axis = (size_t)(given < 0 ? given + (int64_t)rank : given);
    return true;
}

bool infer_distinct_axis(size_t *axis, uint64_t *seen, Inference *in, int64_t given, size_t rank)
{
    if (!infer_axis(axis, in, given, rank))
        return false;
    if (has_axis(*seen, *axis)) {
        infer_conflict(in, "lists an axis twice");
        return false;
    }
    *seen |= UINT64_C(1) << *axis;
    return true;
}

bool infer_axes(uint64_t *mask, Inference *in, IntList given, size_t rank)
{
    *mask = 0;
    for (size_t i = 0; i < given.count; i++) {
        size_t axis;
        if (rank > MAX_RANK || !infer_axis(&axis, in, given.items[i], rank))
            return false;
        *mask |= UINT64_C(1) << axis;
    }
    return given.known;
}

Fact *infer_new_tensor(Inference *in, ElementType element, const Shape *shape)
{
    Fact *fact = ARENA_NEW(in->arena, Fact);
    if (!fact)
        return NULL;
    *fact = (Fact){.kind = TYPE_TENSOR, .element = element};
    if (shape && shape->has_rank)
        fact->dims = arena_copy(in->arena, shape->dims, shape->rank, sizeof *shape->dims);
    if (shape && fact->dims) {
        fact->has_rank = true;
        fact->rank = shape->rank;
    }
    return fact;
}

const Fact *infer_tensor_fact(Inference *in, ElementType element, const Shape *shape)
{
    const Fact *fact = infer_new_tensor(in, element, shape);
    return fact ? fact : &unknown_fact;
}

const Fact *infer_fact(Inference *in, Fact fact)
{
    /* Printing and merging recurse through the items. */
    size_t depth = 0;
    for (const Fact *item = fact.item; item; item = item->item)
        depth++;
    if (depth > MAX_GRAPH_DEPTH)
        return &unknown_fact;
    const Fact *copy = arena_copy(in->arena, &fact, 1, sizeof fact);
    return copy ? copy : &unknown_fact;
}

void infer_output_fact(Inference *in, size_t output, const Fact *fact)
{
    engine_set(in->engine, node_output(in->node, output), fact);
}

void infer_output(Inference *in, size_t output, ElementType element, const Shape *shape)
{
    if (node_output(in->node, output))
        infer_output_fact(in, output, infer_tensor_fact(in, element, shape));
}

void infer_output_like(Inference *in, size_t output, size_t input)
{
    const Fact *fact = infer_input(in, input);
    if (fact->constant || fact->elements || fact->ratios) {
        Shape shape = shape_of_fact(fact);
        fact = infer_tensor_fact(in, fact->element, &shape);
    }
    infer_output_fact(in, output, fact);
}
