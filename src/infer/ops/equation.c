#include "infer/ops/equation.h"

static bool is_label(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

EinsumTerm read_term(const char **text)
{
    EinsumTerm term = {0};
    for (; term.count < COUNT_OF(term.labels); ++*text) {
        if (is_label(**text)) {
            term.labels[term.count++] = **text;
        } else if (strncmp(*text, "...", 3) == 0 && !term.has_ellipsis) {
            term.labels[term.count++] = ELLIPSIS;
            term.has_ellipsis = true;
            *text += 2;
        } else if (**text != ' ') {
            break;
        }
    }
    return term;
}
