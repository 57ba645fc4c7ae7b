/* Text files as any system saves them. */
#ifndef DATA_LISTING_LINES_H
#define DATA_LISTING_LINES_H

#include "base/vector.h"

/* From UTF-8 or UTF-16 to UTF-8 with "\n" and no byte order mark. Binary content is an error. */
Status text_decode(const char **text, Arena *arena, Bytes file, Error *error);

/* Moves past the next line and returns it without the blanks around it; NULL at the end. */
const char *next_line(Arena *arena, const char **cursor);

/* The paths in a list: one a line, perhaps quoted. Blank lines and # comments are left out. */
Status list_parse(StringList *paths, Arena *arena, Bytes file, Error *error);

/* NULL if the bytes are not valid in that encoding, or the arena fails. */
const char *utf8_from(Arena *arena, const char *encoding, Bytes bytes);

#endif
