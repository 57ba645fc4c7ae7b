/* Lint's findings, written into a diagram. These fail only as the arena does. */
#ifndef DRAW_ANNOTATE_H
#define DRAW_ANNOTATE_H

#include "draw/compose.h"
#include "lint/lint.h"

/* Gives its node and its tensor cards of their own, unless they are part of a Q/DQ pair. */
void pin_finding(Folding *folding, const Finding *finding);

/* Writes the rule's name on the card of its node, or else of its tensor. Returns that, or NULL. */
Card *mark_finding(Composition *whole, const Finding *finding, bool stands_out);
/* Marks the path that causes it, and labels the tensors that it speaks of. */
void mark_causes(Composition *whole, const Finding *finding);

/* Adds a paragraph to the caption, in lines of a readable length. */
void caption_add(Diagram *diagram, Mark mark, const char *format, ...) PRINTF_LIKE(3);

typedef enum { TELL_WHAT, TELL_HARM, TELL_ALL } Verbosity;

/* `others` counts further findings of the same rule. */
void caption_add_finding(Diagram *diagram, const Finding *finding, size_t others,
                         Verbosity verbosity);

#endif
