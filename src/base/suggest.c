#include "base/suggest.h"

#include <ctype.h>

enum { LONGEST_COMPARED = 128 };

/* Levenshtein's distance, ignoring case. */
static size_t edit_distance(const char *a, const char *b, size_t b_length)
{
    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replaced = diagonal + (tolower((uint8_t)*a) != tolower((uint8_t)b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_length];
}

/* SIZE_MAX when the candidate is not worth suggesting. */
static size_t remoteness(const char *typed, const char *candidate)
{
    size_t length = strlen(typed);
    size_t other = strlen(candidate);
    size_t tolerated = MAX(length / 3, 1 + (length > 3));
    if (length >= 3 && strstr(candidate, typed))
        return MIN(other - length, tolerated);
    if (length > LONGEST_COMPARED || other > length + tolerated || length > other + tolerated)
        return SIZE_MAX;
    size_t distance = edit_distance(candidate, typed, length);
    return distance <= tolerated ? distance : SIZE_MAX;
}

void suggestions_offer(Suggestions *suggestions, const char *candidate)
{
    size_t distance = *candidate ? remoteness(suggestions->typed, candidate) : SIZE_MAX;
    if (distance == SIZE_MAX)
        return;
    size_t place = 0;
    for (; place < suggestions->count && suggestions->distances[place] <= distance; place++)
        if (same_string(suggestions->names[place], candidate))
            return;
    if (place == MOST_SUGGESTIONS)
        return;
    suggestions->count = MIN(suggestions->count + 1, MOST_SUGGESTIONS);
    for (size_t i = suggestions->count - 1; i > place; i--) {
        suggestions->names[i] = suggestions->names[i - 1];
        suggestions->distances[i] = suggestions->distances[i - 1];
    }
    suggestions->names[place] = candidate;
    suggestions->distances[place] = distance;
}

Status suggestions_hint(const Suggestions *suggestions, Error *error)
{
    const char *const *names = suggestions->names;
    switch (suggestions->count) {
    case 0:
        return error->status;
    case 1:
        return error_hint(error, "did you mean '%s'?", names[0]);
    case 2:
        return error_hint(error, "did you mean '%s' or '%s'?", names[0], names[1]);
    default:
        return error_hint(error, "did you mean '%s', '%s' or '%s'?", names[0], names[1], names[2]);
    }
}
