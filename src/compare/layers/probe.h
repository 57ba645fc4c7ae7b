/* Measuring inner tensors of two models by making them outputs, a group at a time. */
#ifndef COMPARE_LAYERS_PROBE_H
#define COMPARE_LAYERS_PROBE_H

#include "compare/layers/matching.h"
#include "compare/running/runner.h"
#include "compare/tensor_error.h"
#include "outputs/trace.h"

typedef struct {
    const Value *value; /* of the reference */
    const MatchedTensor *match;
    double bytes; /* estimated */
    size_t *ends; /* of its parts along `axis`; NULL for a tensor in one piece */
    int axis;
    size_t part_count; /* at least 1 */
    TensorError *parts;
} Probe;

/* Adds to each probe's `parts`, and says how many samples were run. */
Status probes_measure(size_t *samples, Probe *probes, size_t count, const RunSetup *setup,
                      const Model *reference, const Model *candidate, Error *error);

#endif
