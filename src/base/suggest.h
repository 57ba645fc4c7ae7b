/* Finds what a mistyped name was meant to be. Offer every candidate, then read `names`. */
#ifndef BASE_SUGGEST_H
#define BASE_SUGGEST_H

#include "base/error.h"

enum { MOST_SUGGESTIONS = 3 };

typedef struct {
    const char *typed;
    size_t count;
    const char *names[MOST_SUGGESTIONS]; /* nearest first */
    size_t distances[MOST_SUGGESTIONS];
} Suggestions;

void suggestions_offer(Suggestions *suggestions, const char *candidate);

/* Adds "did you mean ...?" to a recorded failure, if anything was near, and returns its status. */
Status suggestions_hint(const Suggestions *suggestions, Error *error);

#endif
