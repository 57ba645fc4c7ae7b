/* All that onnx-diff finds out about two models. */
#ifndef COMPARE_DIFF_H
#define COMPARE_DIFF_H

#include "compare/fidelity.h"
#include "compare/layers/layers.h"
#include "compare/precision.h"

typedef struct {
    const char *path;
    uint64_t bytes;
    double seconds;      /* of one run */
    size_t detections;   /* confident ones */
    Precision precision; /* against the labels */
} DiffSide;

typedef struct {
    DiffSide reference, candidate;
    Fidelity fidelity; /* its parts cover every element */
    size_t labels;     /* objects in the label files; with 0 there is no `precision` */
    bool has_layers;
    LayerComparison layers;
    StringList unpaired; /* names of outputs that only one model has */
} Diff;

Status models_diff(Diff *diff, Arena *arena, const Bench *bench, const Model *reference,
                   const Model *candidate, bool with_layers, Error *error);

#endif
