/*
 * Sizes as integer expressions. They are interned: the same pointer means the same size.
 *
 * An expression knows its pool, so arithmetic needs no context. No function returns NULL: a result
 * that overflows or grows too large is a fresh symbol, and once the pool's arena has failed it is
 * a meaningless one.
 */
#ifndef INFER_EXPR_H
#define INFER_EXPR_H

#include "base/text.h"

typedef struct Expr Expr;
typedef struct ExprPool ExprPool;

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN } Answer;

static inline Answer answer_opposite(Answer answer)
{
    if (answer == ANSWER_UNKNOWN)
        return answer;
    return answer == ANSWER_YES ? ANSWER_NO : ANSWER_YES;
}

/* Questions */

/* Whether it is a plain number. `value` may be NULL. */
bool expr_number(int64_t *value, const Expr *expr);
/* Proven bounds; INT64_MIN and INT64_MAX stand for none. */
int64_t expr_least(const Expr *expr);
int64_t expr_greatest(const Expr *expr);

Answer expr_equal(const Expr *a, const Expr *b);
Answer expr_is(const Expr *expr, int64_t value);
Answer expr_at_most(const Expr *a, const Expr *b);
/* Whether the contents of a tensor decide it, as they decide what NMS keeps. */
bool expr_depends_on_data(const Expr *expr);
/* Whether it follows from the sizes of the model's inputs alone. Numbers do. */
bool expr_is_determined(const Expr *expr);

/* Its value if every symbol were `size`, or as near to that as the symbol's bounds allow. */
double expr_estimate(const Expr *expr, int64_t size);
/* The name of a size of the model's inputs, not yet printable; NULL for anything else. */
const char *expr_input_name(const Expr *expr);

/* Printable: "batch", "21*ceil(height/32)*ceil(width/32)". */
void text_append_expr(Text *text, const Expr *expr);
const char *expr_string(Arena *arena, const Expr *expr);

/* Construction */

/* Lives in the arena; NULL if that fails. */
ExprPool *expr_pool_new(Arena *arena);
ExprPool *expr_pool(const Expr *expr);
const Expr *expr_int(ExprPool *pool, int64_t value);

const Expr *expr_add(const Expr *a, const Expr *b);
const Expr *expr_subtract(const Expr *a, const Expr *b);
const Expr *expr_multiply(const Expr *a, const Expr *b);
/* Rounded down and up. A divisor of 0 gives a fresh symbol. */
const Expr *expr_divide(const Expr *a, const Expr *b);
const Expr *expr_divide_up(const Expr *a, const Expr *b);
/* With the sign of the divisor. */
const Expr *expr_modulo(const Expr *a, const Expr *b);
const Expr *expr_min(const Expr *a, const Expr *b);
const Expr *expr_max(const Expr *a, const Expr *b);

/* The same with a number on the right; `expr_over` rounds down. */
const Expr *expr_plus(const Expr *a, int64_t b);
const Expr *expr_times(const Expr *a, int64_t b);
const Expr *expr_over(const Expr *a, int64_t b);
const Expr *expr_over_up(const Expr *a, int64_t b);
/* max(a, b) */
const Expr *expr_no_less(const Expr *a, int64_t b);

#endif
