/* Facts that cover several values: the branches of an If, a loop's turns, a sequence's members. */
#include "infer/engine/engine.h"

static const Expr *merge_sizes(const Expr *a, const Expr *b, SymbolKind kind)
{
    if (!a || !b)
        return NULL;
    bool from_data = expr_depends_on_data(a) || expr_depends_on_data(b);
    bool varies = expr_has_symbols(a, SYMBOL_VARYING) || expr_has_symbols(b, SYMBOL_VARYING);
    /* Bounds only widen in steps, so that a loop's facts settle. */
    int64_t least = expr_least(a) > 0 && expr_least(b) > 0 ? 1 : 0;
    bool covers = expr_has_symbols(a, SYMBOL_VARYING) && expr_least(a) <= least &&
                  expr_depends_on_data(a) == from_data;
    if (a == b || covers)
        return a;
    unsigned kinds = (from_data ? SYMBOL_DATA : 0) | (varies ? SYMBOL_VARYING : 0);
    if (kind == SYMBOL_VARYING || kinds == 0)
        kinds |= kind;
    return symbol_fresh(expr_pool(a), kinds, least, NULL);
}

static bool same_contents(const Fact *a, const Fact *b)
{
    size_t count;
    if (fact_same_shape(a, b) != ANSWER_YES || !fact_static_count(&count, a))
        return false;
    if (a->elements && b->elements)
        return count == 0 || memcmp(a->elements, b->elements, count * sizeof *a->elements) == 0;
    return a->constant && b->constant && count <= MAX_ELEMENTS &&
           tensor_equal(a->constant, b->constant);
}

static bool same_fact(const Fact *a, const Fact *b)
{
    return a->element == b->element && a->has_rank == b->has_rank && a->item == b->item &&
           a->length == b->length && a->members == b->members && a->constant == b->constant &&
           a->elements == b->elements && a->ratios == b->ratios &&
           (!a->has_rank || fact_same_shape(a, b) == ANSWER_YES);
}

/* Returns `a` itself when it covers `b`. */
static const Fact *merge(Inference *in, const Fact *a, const Fact *b, SymbolKind kind)
{
    if (a == b || a->kind == TYPE_UNKNOWN)
        return a;
    if (a->kind != b->kind)
        return &unknown_fact;
    ElementType element = a->element == b->element ? a->element : ELEMENT_UNDEFINED;
    Shape shape = {.has_rank = a->has_rank && b->has_rank && a->rank == b->rank};
    for (size_t axis = 0; shape.has_rank && axis < a->rank; axis++)
        shape_append(&shape, merge_sizes(a->dims[axis], b->dims[axis], kind));
    Fact merged = *infer_tensor_fact(in, element, &shape);
    merged.kind = a->kind;
    if (a->element == b->element && same_contents(a, b)) {
        merged.elements = a->elements;
        merged.constant = a->constant;
    }
    merged.length = merge_sizes(a->length, b->length, kind);
    if (a->item && b->item)
        merged.item = merge(in, a->item, b->item, SYMBOL_VARYING);
    /* An empty sequence has no member for its item to describe. */
    if (a->length && expr_is(a->length, 0) == ANSWER_YES && b->item)
        merged.item = b->item;
    else if (b->length && expr_is(b->length, 0) == ANSWER_YES && a->item)
        merged.item = a->item;
    return same_fact(a, &merged) ? a : infer_fact(in, merged);
}

const Fact *infer_either(Inference *in, const Fact *a, const Fact *b)
{
    return a && b ? merge(in, a, b, SYMBOL_UNKNOWN) : &unknown_fact;
}

const Fact *infer_common(Inference *in, const Fact *a, const Fact *b)
{
    return a && b ? merge(in, a, b, SYMBOL_VARYING) : &unknown_fact;
}

static const Expr *member_size(const Expr *size)
{
    if (!size || !expr_has_symbols(size, SYMBOL_VARYING))
        return size;
    return symbol_derived(size, size, MAX(expr_least(size), 0));
}

const Fact *infer_member(Inference *in, const Fact *item)
{
    if (!item || item->kind == TYPE_UNKNOWN)
        return &unknown_fact;
    Shape shape = shape_of_fact(item);
    for (size_t axis = 0; axis < shape.rank; axis++)
        shape.dims[axis] = member_size(shape.dims[axis]);
    Fact member = *item;
    const Fact *fresh = infer_tensor_fact(in, item->element, &shape);
    if (fresh->has_rank != item->has_rank)
        return &unknown_fact;
    member.dims = fresh->dims;
    member.length = member_size(item->length);
    return infer_fact(in, member);
}
