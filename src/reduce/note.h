/* What a reproducer still holds of the user's, and the text that goes with it into a bug report. */
#ifndef REDUCE_NOTE_H
#define REDUCE_NOTE_H

#include "reduce/reduce.h"

#define NOTE_FILE "README.txt"

typedef struct {
    const char *kind; /* "input", "weight" or "attribute" */
    const char *name; /* not yet printable */
    size_t elements;
} Leftover;

typedef VECTOR(Leftover) LeftoverList;

/* Besides these, the operators and their settings are always the user's. */
LeftoverList reduction_leftovers(Arena *arena, const Reduction *reduction);

void text_append_note(Text *text, Arena *arena, const Reduction *reduction);

#endif
