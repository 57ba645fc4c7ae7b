#include "infer/facts.h"

#include "infer/engine/engine.h"

const Fact unknown_fact;

Status facts_status(const Facts *facts, Error *error)
{
    return arena_status(&facts->arena, error);
}

const Fact *fact_of(const Facts *facts, const Value *value)
{
    const Fact *fact = value && value->id < facts->count ? facts->by_id[value->id] : NULL;
    return fact ? fact : &unknown_fact;
}

const Notes *facts_notes(const Facts *facts)
{
    return &facts->notes;
}

bool fact_is_complete(const Fact *fact)
{
    if (fact->kind == TYPE_TENSOR || fact->kind == TYPE_SPARSE_TENSOR)
        return fact->has_rank && fact->element != ELEMENT_UNDEFINED;
    return fact->kind != TYPE_UNKNOWN;
}

bool fact_static_shape(int64_t *dims, const Fact *fact)
{
    for (size_t axis = 0; axis < fact->rank; axis++) {
        if (!expr_number(&dims[axis], fact->dims[axis]))
            return false;
    }
    return fact->has_rank;
}

bool fact_static_count(size_t *count, const Fact *fact)
{
    size_t product = 1;
    for (size_t axis = 0; axis < fact->rank; axis++) {
        int64_t size;
        if (!expr_number(&size, fact->dims[axis]) || size < 0 ||
            __builtin_mul_overflow(product, size, &product))
            return false;
    }
    if (count)
        *count = product;
    return fact->has_rank;
}

Answer fact_same_shape(const Fact *a, const Fact *b)
{
    if (!a->has_rank || !b->has_rank)
        return ANSWER_UNKNOWN;
    if (a->rank != b->rank)
        return ANSWER_NO;
    Answer all = ANSWER_YES;
    for (size_t axis = 0; axis < a->rank && all != ANSWER_NO; axis++) {
        Answer same = expr_equal(a->dims[axis], b->dims[axis]);
        if (same != ANSWER_YES)
            all = same;
    }
    return all;
}

Answer fact_is_empty(const Fact *fact)
{
    Answer empty = fact->has_rank ? ANSWER_NO : ANSWER_UNKNOWN;
    for (size_t axis = 0; axis < fact->rank && empty != ANSWER_YES; axis++) {
        Answer is_zero = expr_is(fact->dims[axis], 0);
        if (is_zero != ANSWER_NO)
            empty = is_zero;
    }
    return empty;
}

bool fact_depends_on_data(const Fact *fact)
{
    for (size_t axis = 0; axis < fact->rank; axis++) {
        if (expr_depends_on_data(fact->dims[axis]))
            return true;
    }
    return false;
}

void text_append_shape(Text *text, const Fact *fact)
{
    text_append(text, fact->has_rank ? "[" : "[...");
    for (size_t axis = 0; axis < fact->rank; axis++) {
        text_append(text, axis > 0 ? "," : "");
        text_append_expr(text, fact->dims[axis]);
    }
    text_append(text, "]");
}

void text_append_fact(Text *text, const Fact *fact)
{
    if (fact->kind == TYPE_UNKNOWN) {
        text_append(text, "?");
    } else if (fact->kind == TYPE_MAP) {
        text_append(text, "map");
    } else if (fact->kind == TYPE_SEQUENCE || fact->kind == TYPE_OPTIONAL) {
        text_append(text, fact->kind == TYPE_SEQUENCE ? "sequence<" : "optional<");
        text_append_fact(text, fact->item ? fact->item : &unknown_fact);
        text_append(text, ">");
    } else {
        text_append(text, element_name(fact->element));
        text_append_shape(text, fact);
    }
}
