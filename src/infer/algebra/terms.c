/* Sums and products in canonical form. */
#include "infer/algebra/terms.h"

size_t term_degree(const Term *term)
{
    size_t degree = 0;
    while (degree < MAX_FACTORS && term->factors[degree])
        degree++;
    return degree;
}

Atom *term_atom(const Term *term)
{
    return term->factors[1] ? NULL : term->factors[0];
}

/* By degree and then by age, an order that multiplication keeps and long division relies on. */
static int compare_terms(const Term *a, const Term *b)
{
    size_t degree = term_degree(a);
    if (degree != term_degree(b))
        return degree > term_degree(b) ? -1 : 1;
    for (size_t i = 0; i < degree; i++) {
        if (a->factors[i] != b->factors[i])
            return a->factors[i]->alone.id < b->factors[i]->alone.id ? -1 : 1;
    }
    return 0;
}

static Atom *factor_at(const Term *term, size_t index)
{
    return index < MAX_FACTORS ? term->factors[index] : NULL;
}

static bool multiply_terms(Term *product, const Term *a, const Term *b)
{
    size_t from_a = 0, from_b = 0;
    for (size_t i = 0; i < MAX_FACTORS; i++) {
        Atom *left = factor_at(a, from_a), *right = factor_at(b, from_b);
        bool takes_right = right && (!left || right->alone.id < left->alone.id);
        product->factors[i] = takes_right ? right : left;
        from_b += takes_right;
        from_a += !takes_right;
    }
    return !factor_at(a, from_a) && !factor_at(b, from_b) &&
           !__builtin_mul_overflow(a->coefficient, b->coefficient, &product->coefficient);
}

bool term_remove_factors(Term *term, const Term *divisor)
{
    Term rest = {.coefficient = term->coefficient};
    size_t removed = 0, kept = 0;
    for (size_t i = 0; i < term_degree(term); i++) {
        if (term->factors[i] == divisor->factors[removed])
            removed++;
        else
            rest.factors[kept++] = term->factors[i];
    }
    if (removed < term_degree(divisor))
        return false;
    *term = rest;
    return true;
}

void sum_add_term(Sum *sum, const Term *term)
{
    if (term->coefficient == 0)
        return;
    if (!term->factors[0]) {
        sum->too_large |= __builtin_add_overflow(sum->constant, term->coefficient, &sum->constant);
        return;
    }
    size_t place = 0;
    while (place < sum->count && compare_terms(&sum->terms[place], term) < 0)
        place++;
    Term *slot = sum->terms + place;
    if (place < sum->count && compare_terms(slot, term) == 0) {
        sum->too_large |=
            __builtin_add_overflow(slot->coefficient, term->coefficient, &slot->coefficient);
        if (slot->coefficient == 0)
            vector_close_gap(sum->terms, &sum->count, place, sizeof(Term));
    } else if (sum->count == MAX_TERMS) {
        sum->too_large = true;
    } else {
        memmove(slot + 1, slot, (sum->count - place) * sizeof(Term));
        *slot = *term;
        sum->count++;
    }
}

void sum_add_product(Sum *sum, const Expr *expr, const Term *multiplier)
{
    const Term constant = {.coefficient = expr->constant};
    for (size_t i = 0; i <= expr->term_count; i++) {
        Term product;
        if (multiply_terms(&product, i < expr->term_count ? &expr->terms[i] : &constant,
                           multiplier))
            sum_add_term(sum, &product);
        else
            sum->too_large = true;
    }
}

void sum_add_scaled(Sum *sum, const Expr *expr, int64_t scale)
{
    sum_add_product(sum, expr, &(Term){.coefficient = scale});
}

Atom *expr_atom(const Expr *expr)
{
    Atom *atom = expr->term_count == 1 ? term_atom(expr->terms) : NULL;
    return atom && expr == &atom->alone ? atom : NULL;
}

const Expr *expr_without_term(const Expr *expr, size_t index)
{
    Sum rest = {.constant = expr->constant};
    for (size_t i = 0; i < expr->term_count; i++) {
        if (i != index)
            rest.terms[rest.count++] = expr->terms[i];
    }
    return expr_settle(sum_intern(expr->pool, &rest), ANY_INTEGER, expr, expr);
}

int64_t expr_common_divisor(const Expr *expr)
{
    int64_t divisor = 0;
    for (size_t i = 0; i < expr->term_count; i++)
        divisor = common_divisor(divisor, expr->terms[i].coefficient);
    return divisor;
}

static const Expr *add_scaled(const Expr *a, const Expr *b, int64_t scale)
{
    int64_t number;
    if (a->term_count == 0 && b->term_count == 0 &&
        !__builtin_mul_overflow(b->constant, scale, &number) &&
        !__builtin_add_overflow(a->constant, number, &number))
        return expr_int(a->pool, number);
    Sum sum = {0};
    sum_add_scaled(&sum, a, 1);
    sum_add_scaled(&sum, b, scale);
    Bounds added = bounds_multiply(b->bounds, (Bounds){scale, scale});
    return expr_settle(sum_intern(a->pool, &sum), bounds_add(a->bounds, added), a, b);
}

const Expr *expr_add(const Expr *a, const Expr *b)
{
    return add_scaled(a, b, 1);
}

const Expr *expr_subtract(const Expr *a, const Expr *b)
{
    return add_scaled(a, b, -1);
}

const Expr *expr_multiply(const Expr *a, const Expr *b)
{
    int64_t number;
    if (a->term_count == 0 && b->term_count == 0 &&
        !__builtin_mul_overflow(a->constant, b->constant, &number))
        return expr_int(a->pool, number);
    Sum sum = {0};
    sum_add_scaled(&sum, a, b->constant);
    for (size_t i = 0; i < b->term_count; i++)
        sum_add_product(&sum, a, &b->terms[i]);
    return expr_settle(sum_intern(a->pool, &sum), bounds_multiply(a->bounds, b->bounds), a, b);
}

const Expr *expr_plus(const Expr *a, int64_t b)
{
    return b == 0 ? a : expr_add(a, expr_int(a->pool, b));
}

const Expr *expr_times(const Expr *a, int64_t b)
{
    return b == 1 ? a : expr_multiply(a, expr_int(a->pool, b));
}
