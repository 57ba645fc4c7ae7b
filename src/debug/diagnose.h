/* From samples to a model's first fault, and the node where it begins. */
#ifndef DEBUG_DIAGNOSE_H
#define DEBUG_DIAGNOSE_H

#include "debug/inspect.h"
#include "debug/trace.h"

typedef struct {
    Inspection inspection; /* its symptom is the fault, or none */
    Origin origin;         /* in `prepared` */
    bool needs_optimizer;  /* it does not happen when every node runs as written */
    Sample sample;         /* the one that shows it, or for a fault of loading the first */
    /* Sorted, with its functions inlined. Both are NULL if the model is too broken for that. */
    Model *prepared;
    Facts *facts;
    Arena arena;
} Diagnosis;

/* `reader` may be NULL. Free the diagnosis whatever the outcome. */
Status model_diagnose(Diagnosis *diagnosis, const Sandbox *sandbox, const Model *model,
                      Dataset *dataset, OutputReader *reader, void *user, Error *error);
void diagnosis_free(Diagnosis *diagnosis);

/* The first from `index` on that is not damaged. */
Status dataset_load_sound(Sample *sample, Arena *arena, Dataset *dataset, size_t index,
                          Error *error);

#endif
