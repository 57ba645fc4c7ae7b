/* The tensors that a user asks for by name: their ranges, and a .npz file of them for each sample.
 */
#ifndef DEBUG_EXTRACT_H
#define DEBUG_EXTRACT_H

#include "debug/diagnose.h"

typedef struct {
    const char *name;
    TensorSummary summary; /* over all samples */
} NamedSummary;

typedef struct {
    const Sandbox *sandbox;
    Dataset *dataset;
    StringList patterns; /* names or shell patterns; none stands for the outputs */
    const char *folder;  /* NULL saves nothing */
    /* Results. */
    VECTOR(NamedSummary) tensors;
    StringList files;
} Extraction;

/* Fails, with a suggestion, on a pattern that fits no tensor. */
Status extraction_check_patterns(const Extraction *extraction, const Model *model, Error *error);

/* Where a sample is saved: FOLDER/0003-NAME.npz. */
const char *extraction_path(Arena *arena, const Extraction *extraction, size_t sample);

/* An OutputReader that saves the outputs; `user` is the extraction. */
Status extraction_save_outputs(void *user, size_t sample, const TensorList *outputs, Error *error);

/*
 * After the diagnosis: fetches the named tensors of each sample up to the one that fails, and for
 * that one also the inputs of the node at fault.
 */
Status extraction_finish(Extraction *extraction, Arena *arena, const Diagnosis *diagnosis,
                         Error *error);

#endif
