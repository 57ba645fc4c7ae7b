/* The words of a sketch, and the literals made of them. */
#ifndef TESTS_SUPPORT_SKETCH_LEXER_H
#define TESTS_SUPPORT_SKETCH_LEXER_H

#include "ir/model.h"

/* After the first complaint it reads as if the text had ended, so every loop stops. */
typedef struct {
    const char *at;
    Arena *arena;
    const char *complaint;
} Lexer;

void lexer_complain(Lexer *lexer, const char *expected);
/* The next character after blanks; a line break counts as ';'. */
char lexer_peek(Lexer *lexer);
bool lexer_accept(Lexer *lexer, char mark);
void lexer_expect(Lexer *lexer, char mark);
bool lexer_at_word(Lexer *lexer);
bool lexer_accept_word(Lexer *lexer, const char *word);
/* Bare or quoted. */
const char *lexer_word(Lexer *lexer);
int64_t lexer_integer(Lexer *lexer);

const Type *lexer_type(Lexer *lexer);
/* A type followed by its elements. Noise is seeded by `name`. */
const Tensor *lexer_tensor(Lexer *lexer, const char *name);
/* Any attribute's value but a graph. */
Attribute lexer_attribute(Lexer *lexer, const char *name);

#endif
