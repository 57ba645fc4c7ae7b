/* Words for commands that are shown to be pasted. */
#ifndef BASE_SHELL_H
#define BASE_SHELL_H

#include "base/arena.h"

/* One printable word that a shell reads back as `word`. */
const char *shell_word(Arena *arena, const char *word);
/* The same for a path, which no tool may take for an option. */
const char *shell_path(Arena *arena, const char *path);

#endif
