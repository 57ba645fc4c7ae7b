/* Whether a rewritten model still gives the same outputs, up to float rounding. */
#ifndef COMPARE_EQUALITY_VERIFY_H
#define COMPARE_EQUALITY_VERIFY_H

#include "compare/equality/agreement.h"
#include "compare/verdict.h"

typedef struct {
    size_t samples;
    size_t outputs;       /* compared on each sample */
    double largest;       /* difference */
    const char *mismatch; /* printable: the first sample and output that differ, and how; or NULL */
    const char *optimizer_fault; /* printable: what a default session does to both; or NULL */
    bool is_original_at_fault;   /* after a failure: the original cannot run here either */
    StringList always_empty; /* names of outputs that never had an element, which proves little */
    StringList not_compared; /* names of outputs of strings */
    StringList never_finite; /* names of outputs that had only NaN or infinities */
    const char *nan_origin;  /* printable: the node where those begin; or NULL */
    bool ignores_samples;    /* the outputs were the same on every sample */
    Verdict verdict;         /* on noise, a lack of evidence is only `not measured` */
} Verification;

/* A model as it was and as it is. The samples are for `after`. */
typedef struct {
    const Model *before, *after;
    const Model *decoder; /* that finishes the work of `after`; may be NULL */
    ImageInputs images;   /* that `before` takes as floats, and `after` as pixels */
    int64_t batch;        /* of `before`, where `after` has another; or 0 */
} Rewrite;

/*
 * Each output of `after` is compared with the output of that name in `before`, whole and then part
 * by part. If they agree unoptimized, a default session must not spoil `after` alone.
 */
Status models_verify(Verification *result, Arena *arena, const RunSetup *setup,
                     const Rewrite *rewrite, Error *error);

#endif
