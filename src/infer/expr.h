/* Sizes as integer expressions. They are interned: the same pointer means the same size. */
#ifndef INFER_EXPR_H
#define INFER_EXPR_H

#include "base/text.h"

typedef struct Expr Expr;

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN } Answer;

/* Whether it is a plain number. `value` may be NULL. */
bool expr_number(int64_t *value, const Expr *expr);
/* Proven bounds; INT64_MIN and INT64_MAX stand for none. */
int64_t expr_least(const Expr *expr);
int64_t expr_greatest(const Expr *expr);

Answer expr_equal(const Expr *a, const Expr *b);
Answer expr_is(const Expr *expr, int64_t value);
/* Whether the contents of a tensor decide it, as they decide what NMS keeps. */
bool expr_depends_on_data(const Expr *expr);

/* Printable: "batch", "21*(height/32)*(width/32)". */
void text_append_expr(Text *text, const Expr *expr);

#endif
