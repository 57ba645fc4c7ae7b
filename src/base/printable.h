/* Text from a model or a file name, made harmless for a terminal and valid as UTF-8. */
#ifndef BASE_PRINTABLE_H
#define BASE_PRINTABLE_H

#include "base/text.h"

/* The length of the well-formed character that `string` starts with, or 0. */
size_t utf8_decode(uint32_t *code_point, const char *string);

/* Writes control characters, direction overrides and invalid UTF-8 as \xNN. */
void text_append_printable(Text *text, const char *string);
/* The same, with the middle replaced by "..." when there are more than `most` characters. */
void text_append_shortened(Text *text, const char *string, size_t most);

/* A printable name of bounded length, for use in a sentence. */
const char *printable(Arena *arena, const char *name);

#endif
