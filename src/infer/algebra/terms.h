/*
 * The canonical form of an expression: a constant plus a sorted sum of terms, each a coefficient
 * times a sorted product of atoms. An atom is a symbol or an operation that does not distribute.
 */
#ifndef INFER_ALGEBRA_TERMS_H
#define INFER_ALGEBRA_TERMS_H

#include "base/table.h"
#include "infer/algebra/bounds.h"
#include "infer/symbols.h"

/* The weight counts atoms, nested ones too, and so bounds every recursion over an expression. */
enum { MAX_FACTORS = 6, MAX_TERMS = 16, MAX_WEIGHT = 64 };

typedef enum { ATOM_SYMBOL, ATOM_QUOTIENT, ATOM_MIN, ATOM_MAX } AtomKind;

typedef struct Atom Atom;

typedef struct {
    int64_t coefficient;
    Atom *factors[MAX_FACTORS]; /* oldest first; the unused ones are NULL */
} Term;

struct Expr {
    ExprPool *pool;
    int64_t constant;
    size_t term_count;
    const Term *terms; /* highest first */
    Bounds bounds;
    size_t id, weight;
    unsigned symbol_kinds;
    size_t resolved_at; /* how many rewrites there were when `resolved` was worked out */
    const Expr *resolved;
};

struct Atom {
    AtomKind kind;
    const Expr *operands[2];
    Expr alone;
    Term term;               /* the only one of `alone` */
    const Expr *replacement; /* see expr_assume_zero */
    const char *name;        /* of an input size */
    size_t number;           /* of a symbol, among its kind */
    const Expr *most;        /* of a symbol, or NULL */
};

enum { SMALL_NUMBERS = 513 };

struct ExprPool {
    Arena *arena;
    Table sums, operations[ATOM_MAX + 1], inputs;
    size_t next_id, input_count, unknown_count, data_count, rewrites;
    const Expr *small_numbers[SMALL_NUMBERS]; /* most sizes; NULL until they are first asked for */
    Atom stand_in;                            /* for what could not be allocated */
};

#define UNKNOWN_PREFIX "unknown"
#define DATA_PREFIX "count"

/* An expression in the making. A zeroed one is 0. */
typedef struct {
    bool too_large;
    size_t count;
    int64_t constant; /* this and the terms are the key by which it is interned */
    Term terms[MAX_TERMS];
} Sum;

size_t term_degree(const Term *term);
/* The only atom of a term of degree 1, or NULL. */
Atom *term_atom(const Term *term);
/* Takes the factors of `divisor` out, if all are there. The coefficient stays. */
bool term_remove_factors(Term *term, const Term *divisor);

/* A term without factors goes to the constant. */
void sum_add_term(Sum *sum, const Term *term);
void sum_add_product(Sum *sum, const Expr *expr, const Term *multiplier);
void sum_add_scaled(Sum *sum, const Expr *expr, int64_t scale);
/* NULL if it is too large. */
const Expr *sum_intern(ExprPool *pool, const Sum *sum);

/* The atom that the expression consists of, or NULL. */
Atom *expr_atom(const Expr *expr);
const Expr *expr_operation(AtomKind kind, const Expr *a, const Expr *b, Bounds bounds);
/* Records bounds that were proven another way. NULL gives a fresh symbol made from `a` and `b`. */
const Expr *expr_settle(const Expr *result, Bounds bounds, const Expr *a, const Expr *b);
const Expr *expr_without_term(const Expr *expr, size_t index);
/* The greatest common divisor of the coefficients, the constant aside; 0 for a number. */
int64_t expr_common_divisor(const Expr *expr);

#endif
