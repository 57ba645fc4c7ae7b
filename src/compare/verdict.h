/* Whether a model still does its job. The text, the JSON, the page and the exit status show this.
 */
#ifndef COMPARE_VERDICT_H
#define COMPARE_VERDICT_H

#include "compare/fidelity.h"

/* The user named no minimum. */
#define DEFAULT_FIDELITY (-1.0)

typedef enum {
    OUTCOME_NOT_MEASURED, /* the user chose that */
    OUTCOME_PASSED,
    OUTCOME_FAILED,
    OUTCOME_NO_EVIDENCE, /* the samples cannot tell */
} Outcome;

/* Zeroed, nothing was measured. */
typedef struct {
    Outcome outcome;
    double minimum; /* 0 is none */
} Verdict;

/* `minimum` is 0 for none, or DEFAULT_FIDELITY. */
Verdict verdict_decide(const Fidelity *fidelity, double minimum);

/* Whether the exit status is 0. */
static inline bool verdict_accepts(const Verdict *verdict)
{
    return verdict->outcome != OUTCOME_FAILED;
}

#endif
