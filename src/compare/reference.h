/*
 * The model that others are compared with. Recorded, it is run once and kept in a compact form; any
 * number of candidates are then measured against it, on all its samples or on some. Otherwise it is
 * run beside each candidate, and every element is compared.
 */
#ifndef COMPARE_REFERENCE_H
#define COMPARE_REFERENCE_H

#include "compare/metrics/metrics.h"
#include "compare/running/driver.h"
#include "compare/running/preview.h"
#include "compare/running/sample_slots.h"

typedef struct {
    ReferenceOutputs outputs;
    const void **kept; /* for each claim */
    uint64_t hash;     /* of all the outputs */
} ReferenceSample;

typedef struct {
    Arena arena;
    Layout layout;
    ClaimList claims;
    SampleSlots recorded; /* of ReferenceSample */
    Runner runner;        /* has a session only if nothing is recorded */
    Preview preview;
    bool is_unoptimized; /* since the optimizer changes its outputs */
    bool is_random;      /* two runs on one sample differ */
} Reference;

/* The model must outlive it. */
Status reference_open(Reference **reference, const RunSetup *setup, const Model *model,
                      Error *error);
/* Runs the model on the setup's samples. The model may be edited or freed afterwards. */
Status reference_record(Reference **reference, const RunSetup *setup, const Model *model,
                        Error *error);
/* The same, but what the outputs mean is read from the graph of `repaired`, a tidier equivalent. */
Status reference_record_as(Reference **reference, const RunSetup *setup, const Model *model,
                           const Model *repaired, Error *error);
/* Records the same model on more samples. */
Status reference_extend(Reference *reference, const RunSetup *setup, const Model *model,
                        Error *error);
/* Accepts NULL. */
void reference_free(Reference *reference);

/* What was recorded for the pair's sample, or else what is read from the pair's own run. */
Status reference_sample(ReferenceSample *sample, const Reference *reference, RunPair *pair,
                        Error *error);

#endif
