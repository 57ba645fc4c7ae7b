#include "infer/common/arithmetic.h"

#include "infer/engine/contents.h"
#include "infer/symbols.h"

/* A result without a numerator is one that cannot be followed. */
typedef Ratio Unary(Ratio a);
typedef Ratio Binary(Ratio a, Ratio b);

static const Ratio lost = {NULL, 1};

static Ratio whole(const Expr *value)
{
    return (Ratio){value, 1};
}

/*
 * A comparison, which holds when a - b has one of `signs`. Input sizes are taken to be at least 1,
 * but a model that asks whether one is 0, as for an empty cache, must keep both answers.
 */
static Ratio truth(Answer answer, unsigned signs, Ratio a, Ratio b)
{
    ExprPool *pool = expr_pool(a.numerator);
    unsigned contrary = answer == ANSWER_YES ? ~signs : signs;
    if (answer != ANSWER_UNKNOWN &&
        !(expr_signs_when_empty(expr_subtract(a.numerator, b.numerator)) & contrary))
        return whole(expr_int(pool, answer == ANSWER_YES));
    bool from_data = expr_depends_on_data(a.numerator) || expr_depends_on_data(b.numerator);
    return whole(
        symbol_fresh(pool, from_data ? SYMBOL_DATA : SYMBOL_UNKNOWN, 0, expr_int(pool, 1)));
}

static Ratio negate(Ratio a)
{
    return (Ratio){expr_times(a.numerator, -1), a.denominator};
}

static Ratio absolute(Ratio a)
{
    return (Ratio){expr_max(a.numerator, negate(a).numerator), a.denominator};
}

static Ratio rectify(Ratio a)
{
    return (Ratio){expr_no_less(a.numerator, 0), a.denominator};
}

static Ratio round_down(Ratio a)
{
    return whole(expr_over(a.numerator, a.denominator));
}

static Ratio round_up(Ratio a)
{
    return whole(expr_over_up(a.numerator, a.denominator));
}

static Ratio truncate_ratio(Ratio a)
{
    if (a.denominator == 1 || expr_least(a.numerator) >= 0)
        return round_down(a);
    return expr_greatest(a.numerator) <= 0 ? round_up(a) : lost;
}

static Ratio logical_not(Ratio a)
{
    return whole(expr_plus(negate(a).numerator, 1));
}

static Ratio not_zero(Ratio a)
{
    Ratio zero = whole(expr_int(expr_pool(a.numerator), 0));
    return truth(answer_opposite(expr_is(a.numerator, 0)), SIGN_NEGATIVE | SIGN_POSITIVE, a, zero);
}

static Ratio add(Ratio a, Ratio b)
{
    return (Ratio){expr_add(a.numerator, b.numerator), a.denominator};
}

static Ratio subtract(Ratio a, Ratio b)
{
    return add(a, negate(b));
}

static Ratio multiply(Ratio a, Ratio b)
{
    return (Ratio){expr_multiply(a.numerator, b.numerator), a.denominator * b.denominator};
}

static Ratio divide_integers(Ratio a, Ratio b)
{
    if (expr_greatest(b.numerator) < 0) {
        a = negate(a);
        b = negate(b);
    }
    bool has_divisor = expr_least(b.numerator) >= 0;
    if (has_divisor && expr_least(a.numerator) >= 0)
        return whole(expr_divide(a.numerator, b.numerator));
    if (has_divisor && expr_greatest(a.numerator) <= 0)
        return whole(expr_divide_up(a.numerator, b.numerator));
    const Expr *quotient = expr_divide(a.numerator, b.numerator);
    if (expr_multiply(quotient, b.numerator) == a.numerator)
        return whole(quotient);
    return whole(symbol_derived(a.numerator, b.numerator, INT64_MIN));
}

static Ratio divide_floats(Ratio a, Ratio b)
{
    int64_t divisor;
    if (expr_number(&divisor, b.numerator) && divisor > 0)
        return (Ratio){a.numerator, divisor};
    if (expr_least(b.numerator) < 1)
        return lost;
    const Expr *quotient = expr_divide(a.numerator, b.numerator);
    return expr_multiply(quotient, b.numerator) == a.numerator ? whole(quotient) : lost;
}

/* Whichever sign the remainder takes, it is the same for such operands. */
static Ratio modulo(Ratio a, Ratio b)
{
    if (expr_least(a.numerator) < 0 || expr_least(b.numerator) < 1)
        return lost;
    return (Ratio){expr_modulo(a.numerator, b.numerator), a.denominator};
}

static Ratio floor_modulo(Ratio a, Ratio b)
{
    return whole(expr_modulo(a.numerator, b.numerator));
}

static Ratio minimum(Ratio a, Ratio b)
{
    return (Ratio){expr_min(a.numerator, b.numerator), a.denominator};
}

static Ratio maximum(Ratio a, Ratio b)
{
    return (Ratio){expr_max(a.numerator, b.numerator), a.denominator};
}

static Ratio equal(Ratio a, Ratio b)
{
    return truth(expr_equal(a.numerator, b.numerator), SIGN_ZERO, a, b);
}

static Ratio at_most(Ratio a, Ratio b)
{
    return truth(expr_at_most(a.numerator, b.numerator), SIGN_NEGATIVE | SIGN_ZERO, a, b);
}

static Ratio at_least(Ratio a, Ratio b)
{
    return at_most(b, a);
}

static Ratio less(Ratio a, Ratio b)
{
    return truth(answer_opposite(expr_at_most(b.numerator, a.numerator)), SIGN_NEGATIVE, a, b);
}

static Ratio greater(Ratio a, Ratio b)
{
    return less(b, a);
}

static Ratio differ(Ratio a, Ratio b)
{
    return logical_not(equal(a, b));
}

static const struct {
    const char *op_type;
    Unary *apply;
} unary_operators[] = {
    {"Abs", absolute}, {"Ceil", round_up},   {"Floor", round_down},
    {"Neg", negate},   {"Not", logical_not}, {"Relu", rectify},
};

/* The operands come over a common denominator. */
static const struct {
    const char *op_type;
    Binary *on_integers, *on_floats;
} binary_operators[] = {
    {"Add", add, add},
    {"And", minimum, NULL},
    {"Div", divide_integers, divide_floats},
    {"Equal", equal, equal},
    {"Greater", greater, greater},
    {"GreaterOrEqual", at_least, at_least},
    {"Less", less, less},
    {"LessOrEqual", at_most, at_most},
    {"Max", maximum, maximum},
    {"Min", minimum, minimum},
    {"Mod", modulo, NULL},
    {"Mul", multiply, multiply},
    {"Or", maximum, NULL},
    {"Sub", subtract, subtract},
    {"Sum", add, add},
    {"Xor", differ, NULL},
};

static void apply_unary(Inference *in, Unary *apply)
{
    Contents contents;
    if (!infer_contents(&contents, in, 0))
        return;
    for (size_t i = 0; i < contents.count; i++) {
        contents.items[i] = apply(contents.items[i]);
        if (!contents.items[i].numerator)
            return;
    }
    infer_output_contents(in, 0, &contents);
}

void flow_unary(Inference *in)
{
    if (!infer_output_is_small(in, 0))
        return;
    for (size_t i = 0; i < COUNT_OF(unary_operators); i++) {
        if (node_is(in->node, unary_operators[i].op_type))
            apply_unary(in, unary_operators[i].apply);
    }
}

void flow_cast(Inference *in, ElementType to)
{
    if (!infer_output_is_small(in, 0))
        return;
    if (to == ELEMENT_BOOL)
        apply_unary(in, infer_element(in, 0) == to ? round_down : not_zero);
    else if (element_is_float(to))
        infer_pass_contents(in, 0, 0);
    else
        apply_unary(in, truncate_ratio);
}

static Binary *binary_operator(Inference *in)
{
    bool on_floats = element_is_float(infer_element(in, 0));
    if (node_is(in->node, "Mod") && !on_floats && !node_int(in->node, "fmod", 0))
        return floor_modulo;
    for (size_t i = 0; i < COUNT_OF(binary_operators); i++) {
        if (node_is(in->node, binary_operators[i].op_type))
            return on_floats ? binary_operators[i].on_floats : binary_operators[i].on_integers;
    }
    return NULL;
}

static bool combine(Contents *result, const Contents *next, Binary *apply)
{
    for (size_t i = 0; i < result->count; i++) {
        Ratio a = result->items[i], b = next->items[i];
        if (!ratios_align(&a, &b))
            return false;
        Ratio combined = apply(a, b);
        if (!combined.numerator)
            return false;
        result->items[i] = combined.denominator == 1 ? combined : ratio_reduced(combined);
    }
    return true;
}

void flow_binary(Inference *in)
{
    Contents result, next;
    Binary *apply = infer_output_is_small(in, 0) ? binary_operator(in) : NULL;
    if (!apply || !infer_broadcast_contents(&result, in, 0))
        return;
    /* A product of many operands is no valid node, and its denominator could overflow. */
    if (apply == multiply && in->node->input_count != 2)
        return;
    for (size_t input = 1; input < in->node->input_count; input++) {
        if (infer_element(in, input) != infer_element(in, 0) ||
            !infer_broadcast_contents(&next, in, input) || !combine(&result, &next, apply))
            return;
    }
    infer_output_contents(in, 0, &result);
}

void flow_where(Inference *in)
{
    Contents condition, chosen, other;
    if (!infer_broadcast_contents(&chosen, in, 1) || !infer_broadcast_contents(&other, in, 2) ||
        !infer_broadcast_contents(&condition, in, 0))
        return;
    for (size_t i = 0; i < chosen.count; i++) {
        Ratio a = chosen.items[i], b = other.items[i];
        Answer is_false = expr_is(condition.items[i].numerator, 0);
        if (is_false == ANSWER_YES) {
            chosen.items[i] = b;
        } else if (is_false == ANSWER_UNKNOWN &&
                   (a.numerator != b.numerator || a.denominator != b.denominator)) {
            const Expr *decider = expr_depends_on_data(b.numerator) ? b.numerator : a.numerator;
            int64_t least = MIN(expr_least(a.numerator), expr_least(b.numerator));
            chosen.items[i] = whole(symbol_derived(condition.items[i].numerator, decider, least));
        }
    }
    infer_output_contents(in, 0, &chosen);
}
