/* Running a model on samples until it shows a fault. */
#ifndef DEBUG_INSPECT_H
#define DEBUG_INSPECT_H

#include "data/dataset.h"
#include "debug/isolation.h"
#include "debug/tensor_summary.h"
#include "debug/tolerance.h"

/* Runs in the child process. */
typedef Status OutputReader(void *user, size_t sample, const TensorList *outputs, Error *error);

typedef struct {
    Dataset *dataset;
    const TensorList *inputs; /* the one sample, where there is no dataset; NULL only loads */
    bool compares;            /* run some samples again without the optimizer */
    Tolerance tolerance;
    OutputReader *reader; /* may be NULL */
    void *user;
} InspectOptions;

typedef struct {
    Symptom symptom;
    size_t samples;         /* that ran to their end */
    size_t compared;        /* of those, with a run without the optimizer */
    TensorSummary *outputs; /* over those samples, in the graph's order */
} Inspection;

/* The model runs as it is, without repairs. */
Status model_inspect(Inspection *inspection, Arena *arena, const Sandbox *sandbox,
                     const Model *model, const InspectOptions *options, Error *error);

/* A fault to look for again in other models, such as parts of the one that showed it. */
typedef struct {
    const Sandbox *sandbox;
    const Model *original; /* whose names are ignored in messages */
    Symptom symptom;
    Tolerance tolerance;
} KnownFault;

/* What the model does on that sample is left in `seen`, which may be NULL. */
Status fault_recurs(bool *recurs, Symptom *seen, const KnownFault *fault, const Model *model,
                    const TensorList *inputs, Error *error);

#endif
