/* All that onnx-diff finds out about two models. */
#ifndef COMPARE_DIFF_H
#define COMPARE_DIFF_H

#include "compare/latency.h"
#include "compare/layers/layers.h"
#include "compare/verdict.h"

typedef struct {
    const char *path;
    uint64_t bytes;
    size_t detections;   /* confident ones */
    Precision precision; /* against the labels */
} DiffSide;

typedef struct {
    DiffSide reference, candidate;
    Fidelity fidelity; /* its parts cover every element */
    Verdict verdict;
    Latency latency;
    size_t labels; /* objects in the label files; with 0 there is no `precision` */
    bool has_layers;
    LayerComparison layers;
    StringList unpaired; /* names of outputs that only one model has */
} Diff;

typedef struct {
    double min_fidelity; /* or DEFAULT_FIDELITY */
    bool with_layers;
} DiffOptions;

Status models_diff(Diff *diff, Arena *arena, const RunSetup *setup, const Model *reference,
                   const Model *candidate, const DiffOptions *options, Error *error);

#endif
