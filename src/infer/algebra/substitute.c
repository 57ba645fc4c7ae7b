/* Putting other expressions in the place of atoms. */
#include "infer/algebra/terms.h"

/* Each rewrite makes every expression worth resolving again, so their number is bounded. */
enum { MAX_REWRITES = 128, MAX_RESOLVE_DEPTH = 64 };

static bool contains(const Expr *expr, const Atom *sought)
{
    for (size_t i = 0; i < expr->term_count; i++) {
        for (size_t k = 0; k < term_degree(&expr->terms[i]); k++) {
            const Atom *atom = expr->terms[i].factors[k];
            if (atom == sought)
                return true;
            if (atom->kind != ATOM_SYMBOL &&
                (contains(atom->operands[0], sought) || contains(atom->operands[1], sought)))
                return true;
        }
    }
    return false;
}

bool expr_mentions(const Expr *expr, const Expr *symbol)
{
    return contains(expr, expr_atom(symbol));
}

static void list_once(ExprVector *symbols, Arena *arena, const Expr *symbol)
{
    for (size_t i = 0; i < symbols->count; i++) {
        if (symbols->items[i] == symbol)
            return;
    }
    VECTOR_PUSH(arena, symbols, symbol);
}

void expr_list_symbols(ExprVector *symbols, Arena *arena, const Expr *expr)
{
    for (size_t i = 0; i < expr->term_count; i++) {
        for (size_t k = 0; k < term_degree(&expr->terms[i]); k++) {
            const Atom *atom = expr->terms[i].factors[k];
            if (atom->kind == ATOM_SYMBOL) {
                list_once(symbols, arena, &atom->alone);
                continue;
            }
            expr_list_symbols(symbols, arena, atom->operands[0]);
            expr_list_symbols(symbols, arena, atom->operands[1]);
        }
    }
}

void expr_assume_at_least(const Expr *expr, int64_t least)
{
    if (least <= expr->bounds.greatest)
        expr_settle(expr, (Bounds){least, INT64_MAX}, expr, expr);
}

/*
 * Input sizes keep their names, and what depends on data stays so: a rewrite must not hide from
 * lint or from a repair that a size is declared dynamic, or that a tensor can be empty.
 */
static bool may_replace(const Atom *atom, const Expr *replacement)
{
    const Expr *old = &atom->alone;
    if (atom->replacement || atom->name || contains(replacement, atom))
        return false;
    if (atom->kind == ATOM_QUOTIENT && expr_is_determined(old))
        return replacement->term_count == 1 && expr_period(replacement, INT16_MAX) > 1 &&
               replacement->symbol_kinds == old->symbol_kinds;
    if (atom->kind != ATOM_SYMBOL)
        return false;
    if (expr_depends_on_data(old))
        return expr_is_symbol(replacement) && expr_depends_on_data(replacement);
    return true;
}

void expr_assume_zero(const Expr *expr)
{
    if (expr->pool->rewrites == MAX_REWRITES || expr_has_symbols(expr, SYMBOL_VARYING))
        return;
    for (size_t i = expr->term_count; i-- > 0;) {
        Atom *atom = term_atom(&expr->terms[i]);
        int64_t sign = expr->terms[i].coefficient;
        if (!atom || (sign != 1 && sign != -1))
            continue;
        const Expr *replacement = expr_times(expr_without_term(expr, i), -sign);
        if (may_replace(atom, replacement)) {
            atom->replacement = replacement;
            expr->pool->rewrites++;
            return;
        }
    }
}

bool expr_pool_has_rewrites(const ExprPool *pool)
{
    return pool->rewrites > 0;
}

static const Expr *resolve(const Expr *expr, unsigned depth);

static const Expr *rebuild_atom(const Atom *atom, unsigned depth)
{
    if (atom->replacement)
        return atom->replacement;
    if (atom->kind == ATOM_SYMBOL)
        return &atom->alone;
    const Expr *left = resolve(atom->operands[0], depth);
    const Expr *right = resolve(atom->operands[1], depth);
    if (left == atom->operands[0] && right == atom->operands[1])
        return &atom->alone;
    if (atom->kind == ATOM_QUOTIENT)
        return expr_divide(left, right);
    return atom->kind == ATOM_MIN ? expr_min(left, right) : expr_max(left, right);
}

static const Expr *rebuild_sum(const Expr *expr, unsigned depth)
{
    const Expr *sum = expr_int(expr->pool, expr->constant);
    for (size_t i = 0; i < expr->term_count; i++) {
        const Term *term = &expr->terms[i];
        const Expr *product = expr_int(expr->pool, term->coefficient);
        for (size_t k = 0; k < term_degree(term); k++)
            product = expr_multiply(product, resolve(&term->factors[k]->alone, depth));
        sum = expr_add(sum, product);
    }
    return sum;
}

static const Expr *resolve(const Expr *expr, unsigned depth)
{
    if (expr->term_count == 0 || expr->pool->rewrites == 0 || depth == 0)
        return expr;
    if (expr->resolved_at == expr->pool->rewrites)
        return expr->resolved;
    /* Marked first, in case simplifying leads back here. */
    Expr *memo = (Expr *)expr;
    memo->resolved_at = expr->pool->rewrites;
    memo->resolved = expr;
    const Atom *atom = expr_atom(expr);
    const Expr *rebuilt = atom ? rebuild_atom(atom, depth - 1) : rebuild_sum(expr, depth - 1);
    memo->resolved = expr_settle(resolve(rebuilt, depth - 1), expr->bounds, expr, expr);
    return memo->resolved;
}

const Expr *expr_resolve(const Expr *expr)
{
    return resolve(expr, MAX_RESOLVE_DEPTH);
}
