/* Whether a model still does its job. The text, the JSON, the page and the exit status show this.
 */
#ifndef COMPARE_VERDICT_H
#define COMPARE_VERDICT_H

#include "compare/fidelity.h"

/* Stands for a minimum that the user did not name, which is then USUAL_MINIMUM. */
#define DEFAULT_FIDELITY (-1.0)
#define USUAL_MINIMUM 0.85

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
    /* Printable clauses, or NULL: why it did not pass, or could not have; and what to do. */
    const char *reason, *advice;
} Verdict;

/* `minimum` is 0 for none, or DEFAULT_FIDELITY. `scoring` may be NULL. */
Verdict verdict_decide(Arena *arena, const Fidelity *fidelity, double minimum,
                       const Scoring *scoring);

/* Whether the exit status is 0. */
static inline bool verdict_accepts(const Verdict *verdict)
{
    return verdict->outcome == OUTCOME_PASSED || verdict->outcome == OUTCOME_NOT_MEASURED;
}

/* "passed", "failed", "no-evidence" or "not-measured". */
const char *outcome_name(Outcome outcome);

/* In percent of the reference's mAP50-95. */
double labels_map_drop(const LabelScores *labels);

#endif
