/* The value of an expression, given those of its symbols. */
#include <math.h>

#include "infer/algebra/terms.h"

static bool evaluate_symbol(int64_t *value, const Atom *symbol, const Bindings *bindings)
{
    /* Input sizes tend to be listed in the order in which they were made. */
    for (size_t i = 0; i < bindings->list.count; i++) {
        const Binding *binding = &bindings->list.items[(symbol->number + i) % bindings->list.count];
        if (binding->symbol == &symbol->alone) {
            *value = binding->value;
            return true;
        }
    }
    *value = bindings->other_inputs;
    return symbol->name && *value != 0;
}

static bool evaluate_atom(int64_t *value, const Atom *atom, const Bindings *bindings)
{
    if (atom->kind == ATOM_SYMBOL)
        return evaluate_symbol(value, atom, bindings);
    int64_t left, right;
    if (!expr_evaluate(&left, atom->operands[0], bindings) ||
        !expr_evaluate(&right, atom->operands[1], bindings))
        return false;
    if (atom->kind != ATOM_QUOTIENT) {
        *value = atom->kind == ATOM_MIN ? MIN(left, right) : MAX(left, right);
        return true;
    }
    if (right == 0 || left == INT64_MIN)
        return false;
    *value = floor_divide(left, right);
    return true;
}

bool expr_evaluate(int64_t *value, const Expr *expr, const Bindings *bindings)
{
    *value = expr->constant;
    for (size_t i = 0; i < expr->term_count; i++) {
        const Term *term = &expr->terms[i];
        int64_t product = term->coefficient;
        for (size_t k = 0; k < term_degree(term); k++) {
            int64_t factor;
            if (!evaluate_atom(&factor, term->factors[k], bindings) ||
                __builtin_mul_overflow(product, factor, &product))
                return false;
        }
        if (__builtin_add_overflow(*value, product, value))
            return false;
    }
    return true;
}

unsigned expr_signs_when_empty(const Expr *expr)
{
    ExprVector symbols = {0};
    unsigned signs = 0;
    expr_list_symbols(&symbols, expr->pool->arena, expr);
    for (size_t i = 0; i < symbols.count; i++) {
        Bindings empty = {.list = {&(Binding){symbols.items[i], 0}, 1, 1}, .other_inputs = 1};
        int64_t value;
        if (expr_input_name(symbols.items[i]) && expr_evaluate(&value, expr, &empty))
            signs |= value < 0 ? SIGN_NEGATIVE : value == 0 ? SIGN_ZERO : SIGN_POSITIVE;
    }
    return signs;
}

static double estimate_atom(const Atom *atom, int64_t size)
{
    if (atom->kind == ATOM_SYMBOL)
        return (double)MAX(atom->alone.bounds.least, MIN(size, atom->alone.bounds.greatest));
    double left = expr_estimate(atom->operands[0], size);
    double right = expr_estimate(atom->operands[1], size);
    if (atom->kind == ATOM_QUOTIENT)
        return right == 0 ? 0 : floor(left / right);
    return atom->kind == ATOM_MIN ? fmin(left, right) : fmax(left, right);
}

double expr_estimate(const Expr *expr, int64_t size)
{
    double sum = (double)expr->constant;
    for (size_t i = 0; i < expr->term_count; i++) {
        const Term *term = &expr->terms[i];
        double product = (double)term->coefficient;
        for (size_t k = 0; k < term_degree(term); k++)
            product *= estimate_atom(term->factors[k], size);
        sum += product;
    }
    return sum;
}
