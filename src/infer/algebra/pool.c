/* Interning: symbols, operations and sums each exist once. */
#include <stdlib.h>

#include "infer/algebra/terms.h"

static void atom_start(Atom *atom, ExprPool *pool, Bounds bounds, unsigned symbol_kinds)
{
    atom->term = (Term){1, {atom}};
    atom->alone = (Expr){.pool = pool,
                         .term_count = 1,
                         .terms = &atom->term,
                         .bounds = bounds,
                         .id = pool->next_id++,
                         .weight = 1,
                         .symbol_kinds = symbol_kinds};
}

ExprPool *expr_pool_new(Arena *arena)
{
    ExprPool *pool = ARENA_NEW(arena, ExprPool);
    if (!pool)
        return NULL;
    pool->arena = arena;
    atom_start(&pool->stand_in, pool, ANY_INTEGER, SYMBOL_UNKNOWN);
    return pool;
}

ExprPool *expr_pool(const Expr *expr)
{
    return expr->pool;
}

size_t expr_pool_mark(const ExprPool *pool)
{
    return pool->next_id;
}

bool expr_predates(const Expr *expr, size_t mark)
{
    return expr->id < mark;
}

/* Numbers fresh symbols past an input size that is named like one of them. */
static void avoid_name(size_t *count, const char *prefix, const char *name)
{
    size_t length = strlen(prefix);
    if (strncmp(name, prefix, length) != 0)
        return;
    unsigned long number = strtoul(name + length, NULL, 10);
    if (number < INT32_MAX)
        *count = MAX(*count, number);
}

const Expr *symbol_input(ExprPool *pool, const char *name)
{
    Atom *atom = table_get(&pool->inputs, name);
    if (atom)
        return &atom->alone;
    atom = ARENA_NEW(pool->arena, Atom);
    if (!atom)
        return &pool->stand_in.alone;
    atom_start(atom, pool, (Bounds){1, INT64_MAX}, SYMBOL_INPUT);
    atom->name = name;
    atom->number = pool->input_count++;
    table_put(&pool->inputs, pool->arena, name, atom);
    avoid_name(&pool->unknown_count, UNKNOWN_PREFIX, name);
    avoid_name(&pool->data_count, DATA_PREFIX, name);
    return &atom->alone;
}

bool symbol_name_is_taken(const ExprPool *pool, const char *name)
{
    return table_get(&pool->inputs, name) != NULL;
}

const Expr *symbol_fresh(ExprPool *pool, unsigned kinds, int64_t least, const Expr *most)
{
    /* Proofs use the bound, so it must leave room for a value even where the node does not run. */
    most = most ? expr_no_less(most, least) : NULL;
    Bounds bounds = {least, most ? most->bounds.greatest : INT64_MAX};
    if (bounds.least == bounds.greatest)
        return expr_int(pool, least);
    Atom *atom = ARENA_NEW(pool->arena, Atom);
    if (!atom)
        return &pool->stand_in.alone;
    atom_start(atom, pool, bounds, kinds);
    atom->number = kinds & SYMBOL_DATA ? ++pool->data_count : ++pool->unknown_count;
    atom->most = most;
    return &atom->alone;
}

const Expr *symbol_most(const Expr *symbol)
{
    const Atom *atom = expr_atom(symbol);
    return atom ? atom->most : NULL;
}

const Expr *symbol_derived(const Expr *a, const Expr *b, int64_t least)
{
    bool from_data = expr_depends_on_data(a) || expr_depends_on_data(b);
    return symbol_fresh(a->pool, from_data ? SYMBOL_DATA : SYMBOL_UNKNOWN, least, NULL);
}

const Expr *expr_settle(const Expr *result, Bounds bounds, const Expr *a, const Expr *b)
{
    if (!result)
        result = symbol_derived(a, b, INT64_MIN);
    if (result->term_count > 0) {
        Bounds *known = &((Expr *)result)->bounds;
        known->least = MAX(known->least, bounds.least);
        known->greatest = MIN(known->greatest, bounds.greatest);
    }
    return result;
}

const Expr *expr_operation(AtomKind kind, const Expr *a, const Expr *b, Bounds bounds)
{
    ExprPool *pool = a->pool;
    const Expr *operands[] = {a, b};
    Atom *atom = table_get_bytes(&pool->operations[kind], operands, sizeof operands);
    if (atom)
        return expr_settle(&atom->alone, bounds, a, b);
    size_t weight = a->weight + b->weight + 1;
    if (weight > MAX_WEIGHT)
        return expr_settle(NULL, bounds, a, b);
    atom = ARENA_NEW(pool->arena, Atom);
    if (!atom)
        return &pool->stand_in.alone;
    atom_start(atom, pool, bounds, a->symbol_kinds | b->symbol_kinds);
    atom->kind = kind;
    atom->alone.weight = weight;
    memcpy(atom->operands, operands, sizeof operands);
    table_put_bytes(&pool->operations[kind], pool->arena, atom->operands, sizeof operands, atom);
    return &atom->alone;
}

/* Works out what follows from the terms. */
static void describe(Expr *expr)
{
    expr->bounds = (Bounds){expr->constant, expr->constant};
    for (size_t i = 0; i < expr->term_count; i++) {
        const Term *term = &expr->terms[i];
        Bounds product = {term->coefficient, term->coefficient};
        for (size_t k = 0; k < term_degree(term); k++) {
            const Expr *factor = &term->factors[k]->alone;
            product = bounds_multiply(product, factor->bounds);
            expr->weight += factor->weight;
            expr->symbol_kinds |= factor->symbol_kinds;
        }
        expr->bounds = bounds_add(expr->bounds, product);
    }
}

/* The key is a constant, followed by `count` terms. */
static const Expr *intern(ExprPool *pool, const void *key, size_t count)
{
    size_t size = sizeof(int64_t) + count * sizeof(Term);
    Expr *expr = table_get_bytes(&pool->sums, key, size);
    if (expr)
        return expr;
    const int64_t *stored = arena_copy(pool->arena, key, 1, size);
    expr = ARENA_NEW(pool->arena, Expr);
    if (!stored || !expr)
        return &pool->stand_in.alone;
    *expr = (Expr){.pool = pool,
                   .constant = *stored,
                   .term_count = count,
                   .terms = (const Term *)(stored + 1),
                   .id = pool->next_id++};
    describe(expr);
    table_put_bytes(&pool->sums, pool->arena, stored, size, expr);
    return expr;
}

const Expr *expr_int(ExprPool *pool, int64_t value)
{
    if (value < 0 || value >= SMALL_NUMBERS)
        return intern(pool, &value, 0);
    if (!pool->small_numbers[value])
        pool->small_numbers[value] = intern(pool, &value, 0);
    return pool->small_numbers[value];
}

const Expr *sum_intern(ExprPool *pool, const Sum *sum)
{
    if (sum->too_large)
        return NULL;
    const Term *first = sum->terms;
    if (sum->count == 1 && sum->constant == 0 && first->coefficient == 1 && term_atom(first))
        return &term_atom(first)->alone;
    const Expr *expr = intern(pool, (const uint8_t *)sum + offsetof(Sum, constant), sum->count);
    return expr->weight <= MAX_WEIGHT ? expr : NULL;
}
