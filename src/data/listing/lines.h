/* Text files as any system saves them. */
#ifndef DATA_LISTING_LINES_H
#define DATA_LISTING_LINES_H

#include "base/vector.h"

/* From UTF-8, or UTF-16 with a byte order mark, to UTF-8 with "\n" and no mark. */
Status text_decode(const char **text, Arena *arena, Bytes file, Error *error);

/* Moves past the next line and returns it without the blanks around it; NULL at the end. */
const char *next_line(Arena *arena, const char **cursor);

#endif
