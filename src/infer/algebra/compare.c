/* Questions about expressions, and the minimum and maximum that rest on them. */
#include "infer/algebra/terms.h"

/* How many atoms a proof may open. Each can double the work. */
enum { PROOF_DEPTH = 4 };

bool expr_number(int64_t *value, const Expr *expr)
{
    if (expr->term_count > 0)
        return false;
    if (value)
        *value = expr->constant;
    return true;
}

int64_t expr_least(const Expr *expr)
{
    return expr->bounds.least;
}

int64_t expr_greatest(const Expr *expr)
{
    return expr->bounds.greatest;
}

bool expr_has_symbols(const Expr *expr, unsigned kinds)
{
    return (expr->symbol_kinds & kinds) != 0;
}

bool expr_depends_on_data(const Expr *expr)
{
    return expr_has_symbols(expr, SYMBOL_DATA);
}

bool expr_is_determined(const Expr *expr)
{
    return !expr_has_symbols(expr, ~(unsigned)SYMBOL_INPUT);
}

bool expr_is_symbol(const Expr *expr)
{
    const Atom *atom = expr_atom(expr);
    return atom && atom->kind == ATOM_SYMBOL;
}

const char *expr_input_name(const Expr *expr)
{
    const Atom *atom = expr_atom(expr);
    return atom ? atom->name : NULL;
}

const Expr *expr_plainer(const Expr *a, const Expr *b)
{
    if (expr_is_determined(a) != expr_is_determined(b))
        return expr_is_determined(a) ? a : b;
    if (expr_has_symbols(a, SYMBOL_UNKNOWN) != expr_has_symbols(b, SYMBOL_UNKNOWN))
        return expr_has_symbols(a, SYMBOL_UNKNOWN) ? b : a;
    return b->weight < a->weight ? b : a;
}

static bool never_negative(const Expr *expr, unsigned depth);

/* Whether rest + coefficient * atom >= 0 follows from putting a bound in the atom's place. */
static bool holds_with(const Expr *rest, int64_t coefficient, const Expr *bound, unsigned depth)
{
    return never_negative(expr_add(rest, expr_times(bound, coefficient)), depth);
}

static bool holds_when_opened(const Expr *rest, int64_t coefficient, const Atom *atom,
                              unsigned depth)
{
    const Expr *left = atom->operands[0], *right = atom->operands[1];
    if (atom->kind == ATOM_SYMBOL)
        return holds_with(rest, coefficient, atom->most, depth);
    if (atom->kind == ATOM_QUOTIENT) {
        /* d * floor(x/d) lies from x - (d-1) to x, and a multiple of d above -d is not negative. */
        int64_t slack = right->constant - 1;
        const Expr *scaled = expr_plus(expr_multiply(rest, right), slack);
        return holds_with(scaled, coefficient, expr_plus(left, coefficient > 0 ? -slack : 0),
                          depth);
    }
    bool one_suffices = (atom->kind == ATOM_MAX) == (coefficient > 0);
    bool first = holds_with(rest, coefficient, left, depth);
    return first == one_suffices ? first : holds_with(rest, coefficient, right, depth);
}

static bool can_open(const Term *term)
{
    const Atom *atom = term_atom(term);
    if (!atom)
        return false;
    if (atom->kind == ATOM_SYMBOL)
        return atom->most && term->coefficient < 0;
    return atom->kind != ATOM_QUOTIENT || expr_number(NULL, atom->operands[1]);
}

static bool never_negative(const Expr *expr, unsigned depth)
{
    if (expr->bounds.least >= 0)
        return true;
    if (expr->bounds.greatest < 0 || depth == 0)
        return false;
    /* The youngest atom comes last, and may hold the older ones. */
    for (size_t i = expr->term_count; i-- > 0;) {
        const Term *term = &expr->terms[i];
        if (can_open(term))
            return holds_when_opened(expr_without_term(expr, i), term->coefficient, term_atom(term),
                                     depth - 1);
    }
    return false;
}

Answer expr_at_most(const Expr *a, const Expr *b)
{
    if (a->term_count == 0 && b->term_count == 0)
        return a->constant <= b->constant ? ANSWER_YES : ANSWER_NO;
    if (a == b || a->bounds.greatest <= b->bounds.least)
        return ANSWER_YES;
    if (a->bounds.least > b->bounds.greatest)
        return ANSWER_NO;
    const Expr *room = expr_subtract(b, a);
    if (never_negative(room, PROOF_DEPTH))
        return ANSWER_YES;
    const Expr *excess = expr_plus(expr_times(room, -1), -1);
    return never_negative(excess, PROOF_DEPTH) ? ANSWER_NO : ANSWER_UNKNOWN;
}

Answer expr_is(const Expr *expr, int64_t value)
{
    if (value < expr->bounds.least || value > expr->bounds.greatest)
        return ANSWER_NO;
    if (expr->term_count == 0)
        return ANSWER_YES;
    int64_t gap;
    if (!__builtin_sub_overflow(value, expr->constant, &gap) &&
        gap % expr_common_divisor(expr) != 0)
        return ANSWER_NO;
    return ANSWER_UNKNOWN;
}

Answer expr_equal(const Expr *a, const Expr *b)
{
    if (a == b)
        return ANSWER_YES;
    if (b->term_count == 0)
        return expr_is(a, b->constant);
    if (a->term_count == 0)
        return expr_is(b, a->constant);
    return expr_is(expr_subtract(a, b), 0);
}

static const Expr *extreme(AtomKind kind, const Expr *a, const Expr *b, Bounds bounds)
{
    if (expr_at_most(a, b) == ANSWER_YES)
        return expr_settle(kind == ATOM_MIN ? a : b, bounds, a, b);
    if (expr_at_most(b, a) == ANSWER_YES)
        return expr_settle(kind == ATOM_MIN ? b : a, bounds, a, b);
    bool in_order = b->term_count == 0 || (a->term_count > 0 && a->id < b->id);
    return in_order ? expr_operation(kind, a, b, bounds) : expr_operation(kind, b, a, bounds);
}

const Expr *expr_min(const Expr *a, const Expr *b)
{
    Bounds bounds = {MIN(a->bounds.least, b->bounds.least),
                     MIN(a->bounds.greatest, b->bounds.greatest)};
    return extreme(ATOM_MIN, a, b, bounds);
}

const Expr *expr_max(const Expr *a, const Expr *b)
{
    Bounds bounds = {MAX(a->bounds.least, b->bounds.least),
                     MAX(a->bounds.greatest, b->bounds.greatest)};
    return extreme(ATOM_MAX, a, b, bounds);
}

const Expr *expr_no_less(const Expr *a, int64_t b)
{
    return a->bounds.least >= b ? a : expr_max(a, expr_int(a->pool, b));
}
