/* Expressions as formulas. Different expressions give different text. */
#include <ctype.h>
#include <inttypes.h>

#include "base/printable.h"
#include "infer/algebra/terms.h"

static void append_sum(Text *text, const Expr *expr, int64_t constant);

static bool is_word(const char *name)
{
    for (const char *letter = name; *letter; letter++) {
        if (!isalnum((unsigned char)*letter) && *letter != '_')
            return false;
    }
    return !isdigit((unsigned char)*name);
}

static void append_symbol(Text *text, const Atom *atom)
{
    if (!atom->name) {
        bool is_data = expr_depends_on_data(&atom->alone);
        text_printf(text, "%s%zu", is_data ? DATA_PREFIX : UNKNOWN_PREFIX, atom->number);
        return;
    }
    const char *quote = is_word(atom->name) ? "" : "'";
    text_append(text, quote);
    text_append_printable(text, atom->name);
    text_append(text, quote);
}

static void append_operand(Text *text, const Expr *expr, int64_t constant, bool bracketed)
{
    text_append(text, bracketed ? "(" : "");
    append_sum(text, expr, constant);
    text_append(text, bracketed ? ")" : "");
}

static void append_quotient(Text *text, const Expr *dividend, const Expr *divisor)
{
    bool by_number = expr_number(NULL, divisor);
    bool rounds_up = by_number && dividend->constant == divisor->constant - 1;
    int64_t constant = rounds_up ? 0 : dividend->constant;
    text_append(text, rounds_up ? "ceil(" : "floor(");
    append_operand(text, dividend, constant, dividend->term_count + (constant != 0) > 1);
    text_append(text, "/");
    append_operand(text, divisor, divisor->constant, !by_number && !expr_atom(divisor));
    text_append(text, ")");
}

static void append_atom(Text *text, const Atom *atom)
{
    const Expr *left = atom->operands[0], *right = atom->operands[1];
    if (atom->kind == ATOM_SYMBOL) {
        append_symbol(text, atom);
    } else if (atom->kind == ATOM_QUOTIENT) {
        append_quotient(text, left, right);
    } else {
        text_append(text, atom->kind == ATOM_MIN ? "min(" : "max(");
        append_sum(text, left, left->constant);
        text_append(text, ",");
        append_sum(text, right, right->constant);
        text_append(text, ")");
    }
}

static void append_term(Text *text, const Term *term, bool is_first)
{
    if (term->coefficient > 0 && !is_first)
        text_append(text, "+");
    if (term->coefficient == -1)
        text_append(text, "-");
    else if (term->coefficient != 1)
        text_printf(text, "%" PRId64 "*", term->coefficient);
    for (size_t i = 0; i < term_degree(term); i++) {
        text_append(text, i > 0 ? "*" : "");
        append_atom(text, term->factors[i]);
    }
}

static void append_sum(Text *text, const Expr *expr, int64_t constant)
{
    for (size_t i = 0; i < expr->term_count; i++)
        append_term(text, &expr->terms[i], i == 0);
    if (expr->term_count == 0)
        text_printf(text, "%" PRId64, constant);
    else if (constant != 0)
        text_printf(text, "%+" PRId64, constant);
}

void text_append_expr(Text *text, const Expr *expr)
{
    append_sum(text, expr, expr->constant);
}

const char *expr_string(Arena *arena, const Expr *expr)
{
    Text text = {0};
    text_append_expr(&text, expr);
    return text_finish(&text, arena);
}
