#include "infer/engine/contents.h"

#include <math.h>

#include "infer/engine/engine.h"

enum {
    SHORT_LIST = 8,           /* longer lists of unknown integers are data, not shapes */
    FLOAT_INTEGERS = 1 << 24, /* float32 holds every integer up to here */
    LARGE_SIZE = 4096, /* float arithmetic is not followed if this size would take it past that */
    MOST_DENOMINATOR = 1024,
};

static bool carries_elements(ElementType type)
{
    return type == ELEMENT_INT64 || type == ELEMENT_INT32 || type == ELEMENT_BOOL;
}

static bool carries_ratios(ElementType type)
{
    return type == ELEMENT_FLOAT || type == ELEMENT_DOUBLE;
}

static bool is_small(size_t *count, const Fact *fact)
{
    return fact->kind == TYPE_TENSOR && fact_static_count(count, fact) && *count <= MAX_ELEMENTS;
}

bool ratio_from_real(Ratio *ratio, Inference *in, double value)
{
    for (int64_t denominator = 1; denominator <= MOST_DENOMINATOR; denominator *= 2) {
        double numerator = value * (double)denominator;
        if (numerator == floor(numerator) && fabs(numerator) <= FLOAT_INTEGERS) {
            *ratio = (Ratio){infer_number(in, (int64_t)numerator), denominator};
            return true;
        }
    }
    return false;
}

bool ratio_is_exact(Ratio ratio)
{
    return (ratio.denominator & (ratio.denominator - 1)) == 0;
}

bool ratios_align(Ratio *a, Ratio *b)
{
    if (!ratio_is_exact(*a) || !ratio_is_exact(*b))
        return false;
    int64_t common = MAX(a->denominator, b->denominator);
    *a = (Ratio){expr_times(a->numerator, common / a->denominator), common};
    *b = (Ratio){expr_times(b->numerator, common / b->denominator), common};
    return true;
}

Ratio ratio_reduced(Ratio ratio)
{
    const Expr *whole = expr_over(ratio.numerator, ratio.denominator);
    return expr_times(whole, ratio.denominator) == ratio.numerator ? (Ratio){whole, 1} : ratio;
}

void fact_set_constant(Inference *in, Fact *fact, const Tensor *tensor)
{
    fact->constant = tensor;
    fact->elements = NULL;
    fact->ratios = NULL;
    if (!carries_elements(tensor->type) || tensor->count > MAX_ELEMENTS)
        return;
    const Expr **elements = ARENA_ARRAY(in->arena, const Expr *, tensor->count);
    for (size_t i = 0; elements && i < tensor->count; i++)
        elements[i] = infer_number(in, tensor_int(tensor, i));
    fact->elements = elements;
}

static SymbolKind kind_from(const Inference *in, size_t input)
{
    const Value *value = node_input(in->node, input);
    return value && in->engine->from_data[value->id] ? SYMBOL_DATA : SYMBOL_UNKNOWN;
}

const Expr *infer_size_from(Inference *in, size_t input, const Expr *most)
{
    bool from_data = most && expr_depends_on_data(most);
    return symbol_fresh(in->engine->facts->pool, from_data ? SYMBOL_DATA : kind_from(in, input), 0,
                        most);
}

const Expr *const *infer_elements(Inference *in, size_t input, size_t most)
{
    Fact fact = *infer_input(in, input);
    size_t count;
    if (fact.elements || !carries_elements(fact.element) || !is_small(&count, &fact) ||
        count > most)
        return fact.elements;
    const Expr **elements = ARENA_ARRAY(in->arena, const Expr *, count);
    if (!elements)
        return NULL;
    SymbolKind kind = kind_from(in, input);
    bool is_bool = fact.element == ELEMENT_BOOL;
    for (size_t i = 0; i < count; i++)
        elements[i] = symbol_fresh(in->engine->facts->pool, kind, is_bool ? 0 : INT64_MIN,
                                   is_bool ? infer_number(in, 1) : NULL);
    /* Kept with the value, so that all its readers speak of the same symbols. */
    fact.elements = elements;
    engine_set(in->engine, in->node->inputs[input], infer_fact(in, fact));
    return elements;
}

bool infer_contents(Contents *contents, Inference *in, size_t input)
{
    const Fact *fact = infer_input(in, input);
    if (!is_small(&contents->count, fact))
        return false;
    if (fact->ratios) {
        memcpy(contents->items, fact->ratios, contents->count * sizeof(Ratio));
        return true;
    }
    if (carries_ratios(fact->element) && fact->constant) {
        for (size_t i = 0; i < contents->count; i++) {
            if (!ratio_from_real(&contents->items[i], in, tensor_real(fact->constant, i)))
                return false;
        }
        return true;
    }
    const Expr *const *elements = infer_elements(in, input, fact->rank <= 1 ? SHORT_LIST : 0);
    for (size_t i = 0; elements && i < contents->count; i++)
        contents->items[i] = (Ratio){elements[i], 1};
    return elements != NULL;
}

static const Fact *output_fact(Inference *in, size_t output)
{
    return infer_value(in, node_output(in->node, output));
}

bool infer_output_is_small(Inference *in, size_t output)
{
    size_t count;
    const Fact *fact = output_fact(in, output);
    return (carries_elements(fact->element) || carries_ratios(fact->element)) &&
           is_small(&count, fact) && !in->engine->has_conflict;
}

/* A size is taken to fit in int32, but not a number that is seen not to, nor any integer at all. */
static bool fits(Ratio item, ElementType type)
{
    if (carries_ratios(type))
        return expr_is_determined(item.numerator) && item.denominator <= FLOAT_INTEGERS &&
               fabs(expr_estimate(item.numerator, LARGE_SIZE)) <= FLOAT_INTEGERS;
    const Expr *value = item.numerator;
    bool is_like_size = expr_is_determined(value) || expr_least(value) > INT64_MIN;
    bool fits_int32 =
        is_like_size && expr_least(value) <= INT32_MAX && expr_greatest(value) >= INT32_MIN;
    return item.denominator == 1 && (type == ELEMENT_INT64 || fits_int32);
}

void infer_output_contents(Inference *in, size_t output, const Contents *contents)
{
    size_t count;
    Fact fact = *output_fact(in, output);
    if (!infer_output_is_small(in, output) || !is_small(&count, &fact) || count != contents->count)
        return;
    for (size_t i = 0; i < count; i++) {
        if (!fits(contents->items[i], fact.element))
            return;
    }
    if (carries_ratios(fact.element)) {
        fact.ratios = arena_copy(in->arena, contents->items, count, sizeof(Ratio));
    } else {
        const Expr **elements = ARENA_ARRAY(in->arena, const Expr *, count);
        for (size_t i = 0; elements && i < count; i++)
            elements[i] = contents->items[i].numerator;
        fact.elements = elements;
    }
    infer_output_fact(in, output, infer_fact(in, fact));
}

void infer_pass_contents(Inference *in, size_t output, size_t input)
{
    Contents contents;
    if (infer_output_is_small(in, output) && infer_contents(&contents, in, input))
        infer_output_contents(in, output, &contents);
}

ContentsView view_of(const Fact *fact)
{
    ContentsView view = {0};
    size_t count;
    if (!is_small(&count, fact) || count == 0)
        return view;
    int64_t stride = 1;
    for (size_t axis = fact->rank; axis-- > 0;) {
        view.strides[axis] = stride;
        stride *= expr_least(fact->dims[axis]);
    }
    return view;
}

bool infer_viewed_contents(Contents *contents, Inference *in, size_t output, size_t input,
                           const ContentsView *view)
{
    Contents source;
    const Fact *result = output_fact(in, output);
    if (!infer_output_is_small(in, output) || !is_small(&contents->count, result) ||
        !infer_contents(&source, in, input))
        return false;
    for (size_t i = 0; i < contents->count; i++) {
        int64_t rest = (int64_t)i, index = view->first;
        for (size_t axis = result->rank; axis-- > 0;) {
            int64_t size = expr_least(result->dims[axis]);
            index += rest % size * view->strides[axis];
            rest /= size;
        }
        if (index < 0 || index >= (int64_t)source.count)
            return false;
        contents->items[i] = source.items[index];
    }
    return true;
}

bool infer_broadcast_contents(Contents *contents, Inference *in, size_t input)
{
    const Fact *source = infer_input(in, input), *result = output_fact(in, 0);
    if (source->rank > result->rank)
        return false;
    ContentsView plain = view_of(source), view = {0};
    for (size_t axis = 0; axis < source->rank; axis++) {
        if (expr_is(source->dims[axis], 1) != ANSWER_YES)
            view.strides[result->rank - source->rank + axis] = plain.strides[axis];
    }
    return infer_viewed_contents(contents, in, 0, input, &view);
}
