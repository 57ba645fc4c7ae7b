/* The symbols in expressions: making them, learning about them and giving them values. */
#ifndef INFER_SYMBOLS_H
#define INFER_SYMBOLS_H

#include "base/vector.h"
#include "infer/expr.h"

typedef enum {
    SYMBOL_INPUT = 1 << 0,   /* a size of the model's inputs */
    SYMBOL_UNKNOWN = 1 << 1, /* one that we could not work out */
    SYMBOL_DATA = 1 << 2,    /* decided by the contents of a tensor */
    SYMBOL_VARYING = 1 << 3, /* see infer_varying */
} SymbolKind;

typedef VECTOR(const Expr *) ExprVector;

/* At least 1. The same name, which is borrowed, gives the same symbol. */
const Expr *symbol_input(ExprPool *pool, const char *name);
bool symbol_name_is_taken(const ExprPool *pool, const char *name);
/* `most` may be NULL. */
const Expr *symbol_fresh(ExprPool *pool, unsigned kinds, int64_t least, const Expr *most);
/* A fresh symbol for something computed from both. It depends on data if either does. */
const Expr *symbol_derived(const Expr *a, const Expr *b, int64_t least);

bool expr_is_symbol(const Expr *expr);
/* Whether it is built of sums, products and quotients by numbers, with no negative term. */
bool expr_only_grows(const Expr *expr);
bool expr_has_symbols(const Expr *expr, unsigned kinds);
bool expr_mentions(const Expr *expr, const Expr *symbol);
/* Whether it was there when the mark was taken, and so holds no symbol made since. */
bool expr_predates(const Expr *expr, size_t mark);
size_t expr_pool_mark(const ExprPool *pool);
/* The bound that a fresh symbol was made with, or NULL. */
const Expr *symbol_most(const Expr *symbol);
/* Appends those that are not yet listed. */
void expr_list_symbols(ExprVector *symbols, Arena *arena, const Expr *expr);
/* Of two that are equal, the one that says more or is shorter. */
const Expr *expr_plainer(const Expr *a, const Expr *b);

/* Simplifies both sides of an equation: drops what they share, and shared factors that are not 0.
 */
void expr_cancel(const Expr **a, const Expr **b);
/* The product of its nested divisors, after which their rounding repeats. 0 if that is above
 * `most`, or a divisor is no number. */
int64_t expr_period(const Expr *expr, int64_t most);

/* These hold for the whole pool from then on, so they are not for what a branch learns. */
void expr_assume_at_least(const Expr *expr, int64_t least);
void expr_assume_zero(const Expr *expr);
/* The same size, simplified by all that was assumed to be zero. */
const Expr *expr_resolve(const Expr *expr);
bool expr_pool_has_rewrites(const ExprPool *pool);

typedef struct {
    const Expr *symbol;
    int64_t value;
} Binding;

typedef struct {
    VECTOR(Binding) list;
    int64_t other_inputs; /* for input sizes that are not listed; 0 leaves them without a value */
} Bindings;

/* False for a symbol without a value, a division by 0 or an overflow. */
bool expr_evaluate(int64_t *value, const Expr *expr, const Bindings *bindings);

enum { SIGN_NEGATIVE = 1 << 0, SIGN_ZERO = 1 << 1, SIGN_POSITIVE = 1 << 2 };

/* The signs that it takes when each of its input sizes in turn is 0, and the others are 1. */
unsigned expr_signs_when_empty(const Expr *expr);

#endif
