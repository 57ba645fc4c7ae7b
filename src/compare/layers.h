/* The error of a quantized or rewritten model, tensor by tensor. */
#ifndef COMPARE_LAYERS_H
#define COMPARE_LAYERS_H

#include "compare/bench.h"
#include "compare/deviation.h"

/* The strings are the reference's, and not yet printable. */
typedef struct {
    const char *tensor, *node, *op_type;
    const char *twin; /* the candidate's tensor, after any Q/DQ pair */
    const char
        *part; /* the slice of a Concat that `deviation` describes, if far the worst; or "" */
    Deviation deviation;
    double drop; /* dB lost here, against the worst of all the tensors that it depends on */
} LayerError;

typedef struct {
    VECTOR(LayerError) layers; /* in the order of running */
    const LayerError *jump;    /* the first where the error jumps, or NULL */
    size_t unmatched;          /* float tensors of the reference that have no twin */
    size_t samples;
} LayerComparison;

/* Memory does not grow with the number of samples. */
Status layers_compare(LayerComparison *result, Arena *arena, const Bench *bench,
                      const Model *reference, const Model *candidate, Error *error);

#endif
