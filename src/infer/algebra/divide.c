/* Floor division, brought into one form so that equal quotients are the same atom. */
#include "infer/algebra/terms.h"

/* The positive number that the atom divides by, or 0. */
static int64_t divisor_of(const Atom *atom)
{
    int64_t divisor;
    if (atom && atom->kind == ATOM_QUOTIENT && expr_number(&divisor, atom->operands[1]))
        return divisor;
    return 0;
}

/* floor((floor(x/e) + rest) / d) is floor((x + e*rest) / (e*d)). NULL if there is no such term. */
static const Expr *merge_nested(const Expr *dividend, int64_t divisor)
{
    for (size_t i = 0; i < dividend->term_count; i++) {
        const Atom *atom = term_atom(&dividend->terms[i]);
        int64_t inner = divisor_of(atom), both;
        if (inner == 0 || dividend->terms[i].coefficient != 1 ||
            __builtin_mul_overflow(inner, divisor, &both))
            continue;
        const Expr *rest = expr_times(expr_without_term(dividend, i), inner);
        return expr_over(expr_add(atom->operands[0], rest), both);
    }
    return NULL;
}

/* Every coefficient of `remainder`, and its constant, lies from 0 up to the divisor. */
static const Expr *divide_remainder(ExprPool *pool, Sum *remainder, int64_t divisor)
{
    int64_t shared = divisor;
    for (size_t i = 0; i < remainder->count; i++)
        shared = common_divisor(shared, remainder->terms[i].coefficient);
    for (size_t i = 0; i < remainder->count; i++)
        remainder->terms[i].coefficient /= shared;
    remainder->constant /= shared;
    divisor /= shared;

    const Expr *dividend = sum_intern(pool, remainder);
    if (!dividend || divisor == 1)
        return dividend;
    Bounds bounds = bounds_divide(dividend->bounds, (Bounds){divisor, divisor});
    if (bounds.least == bounds.greatest)
        return expr_int(pool, bounds.least);
    const Expr *merged = merge_nested(dividend, divisor);
    if (merged)
        return merged;
    return expr_operation(ATOM_QUOTIENT, dividend, expr_int(pool, divisor), bounds);
}

static int64_t floor_remainder(int64_t dividend, int64_t divisor)
{
    int64_t remainder = dividend % divisor;
    return remainder < 0 ? remainder + divisor : remainder;
}

static const Expr *divide_by_positive(const Expr *a, int64_t divisor)
{
    Sum whole = {.constant = floor_divide(a->constant, divisor)};
    Sum remainder = {.constant = floor_remainder(a->constant, divisor)};
    for (size_t i = 0; i < a->term_count; i++) {
        Term term = a->terms[i];
        term.coefficient = floor_divide(a->terms[i].coefficient, divisor);
        sum_add_term(&whole, &term);
        term.coefficient = floor_remainder(a->terms[i].coefficient, divisor);
        sum_add_term(&remainder, &term);
    }
    const Expr *fraction = divide_remainder(a->pool, &remainder, divisor);
    if (!fraction)
        return NULL;
    sum_add_scaled(&whole, fraction, 1);
    return sum_intern(a->pool, &whole);
}

const Expr *expr_over(const Expr *a, int64_t b)
{
    if (b == 1)
        return a;
    if (b == 0 || b == INT64_MIN)
        return symbol_derived(a, a, INT64_MIN);
    if (a->term_count == 0 && b > 0)
        return expr_int(a->pool, floor_divide(a->constant, b));
    if (b < 0)
        return expr_over(expr_times(a, -1), -b);
    return expr_settle(divide_by_positive(a, b), bounds_divide(a->bounds, (Bounds){b, b}), a, a);
}

/* Long division. NULL unless it comes out even. */
static const Expr *divide_exactly(const Expr *a, const Expr *b)
{
    const Term *leading = b->terms;
    Sum quotient = {0}, rest = {0};
    sum_add_scaled(&rest, a, 1);
    while (rest.count > 0 && !rest.too_large && !quotient.too_large) {
        Term step = rest.terms[0];
        if (step.coefficient == INT64_MIN || step.coefficient % leading->coefficient != 0 ||
            !term_remove_factors(&step, leading))
            return NULL;
        step.coefficient /= leading->coefficient;
        sum_add_term(&quotient, &step);
        step.coefficient = -step.coefficient;
        sum_add_product(&rest, b, &step);
    }
    return rest.constant == 0 && !rest.too_large ? sum_intern(a->pool, &quotient) : NULL;
}

/* Divides both by a factor that they share, as in batch*h / (2*batch). */
static bool cancel_factor(const Expr **a, const Expr **b)
{
    const Term *leading = (*b)->terms;
    for (size_t i = 0; i < term_degree(leading); i++) {
        const Expr *factor = &leading->factors[i]->alone;
        const Expr *top = divide_exactly(*a, factor), *bottom = divide_exactly(*b, factor);
        if (top && bottom) {
            *a = top;
            *b = bottom;
            return true;
        }
    }
    return false;
}

const Expr *expr_divide(const Expr *a, const Expr *b)
{
    Bounds bounds = bounds_divide(a->bounds, b->bounds);
    for (size_t i = 0; i < MAX_FACTORS && b->term_count > 0; i++) {
        if (!cancel_factor(&a, &b))
            break;
    }
    if (b->term_count == 0)
        return expr_settle(expr_over(a, b->constant), bounds, a, b);
    const Expr *exact = divide_exactly(a, b);
    if (exact)
        return expr_settle(exact, bounds, a, b);
    return expr_operation(ATOM_QUOTIENT, a, b, bounds);
}

const Expr *expr_over_up(const Expr *a, int64_t b)
{
    return expr_divide_up(a, expr_int(a->pool, b));
}

const Expr *expr_divide_up(const Expr *a, const Expr *b)
{
    if (b->term_count == 0 && b->constant > 0)
        return expr_over(expr_plus(a, b->constant - 1), b->constant);
    return expr_times(expr_divide(expr_times(a, -1), b), -1);
}

const Expr *expr_modulo(const Expr *a, const Expr *b)
{
    const Expr *remainder = expr_subtract(a, expr_multiply(b, expr_divide(a, b)));
    if (b->bounds.least < 1)
        return remainder;
    int64_t most = b->bounds.greatest == INT64_MAX ? INT64_MAX : b->bounds.greatest - 1;
    return expr_settle(remainder, (Bounds){0, most}, a, b);
}

bool expr_only_grows(const Expr *expr)
{
    for (size_t i = 0; i < expr->term_count; i++) {
        const Term *term = &expr->terms[i];
        for (size_t k = 0; k < term_degree(term); k++) {
            const Atom *atom = term->factors[k];
            if (term->coefficient < 0 ||
                (atom->kind != ATOM_SYMBOL &&
                 !(divisor_of(atom) && expr_only_grows(atom->operands[0]))))
                return false;
        }
    }
    return true;
}

static int64_t atom_period(const Atom *atom, int64_t most)
{
    if (atom->kind == ATOM_SYMBOL)
        return 1;
    if (atom->kind == ATOM_QUOTIENT && !expr_number(NULL, atom->operands[1]))
        return 0;
    int64_t left = expr_period(atom->operands[0], most);
    int64_t right = divisor_of(atom) ? divisor_of(atom) : expr_period(atom->operands[1], most);
    return right <= most ? left * right : 0;
}

int64_t expr_period(const Expr *expr, int64_t most)
{
    int64_t period = 1;
    for (size_t i = 0; i < expr->term_count; i++) {
        for (size_t k = 0; k < term_degree(&expr->terms[i]); k++) {
            int64_t own = atom_period(expr->terms[i].factors[k], most);
            if (own == 0 || own > most)
                return 0;
            period *= own / common_divisor(period, own);
            if (period > most)
                return 0;
        }
    }
    return period;
}

void expr_cancel(const Expr **a, const Expr **b)
{
    const Expr *difference = expr_subtract(*a, *b);
    if (difference->term_count == 0)
        return;
    const Term leading = difference->terms[0];
    int64_t shared = common_divisor(expr_common_divisor(difference), difference->constant);
    difference = expr_over(difference, leading.coefficient < 0 ? -shared : shared);
    for (size_t i = 0; i < term_degree(&leading); i++) {
        const Expr *factor = &leading.factors[i]->alone;
        const Expr *rest = factor->bounds.least > 0 ? divide_exactly(difference, factor) : NULL;
        if (rest)
            difference = rest;
    }
    Sum positive = {.constant = MAX(difference->constant, 0)};
    for (size_t i = 0; i < difference->term_count; i++) {
        if (difference->terms[i].coefficient > 0)
            sum_add_term(&positive, &difference->terms[i]);
    }
    *a = expr_settle(sum_intern(difference->pool, &positive), ANY_INTEGER, *a, *b);
    *b = expr_subtract(*a, difference);
}
