/* The error of a quantized or rewritten model, tensor by tensor. */
#ifndef COMPARE_LAYERS_LAYERS_H
#define COMPARE_LAYERS_LAYERS_H

#include "compare/running/runner.h"
#include "compare/tensor_error.h"

#define NO_LAYER SIZE_MAX

/* The strings are the reference's, and not yet printable. */
typedef struct {
    const char *tensor, *node, *op_type;
    const char *match; /* the candidate's tensor, after any Q/DQ pair */
    /* The slice of a Concat that `error` describes, if far the worst; or "". */
    const char *part;
    TensorError error;
    double passed_on; /* its dB, or those of the activation or layers that hide the error */
    size_t cause;     /* the place of the worst layer that it depends on, or NO_LAYER */
    double drop;      /* dB lost here: by how much `passed_on` is below that of the cause */
} LayerError;

/* A chain of layers, each the cause of the next, that ruins a tensor mostly by small steps. */
typedef struct {
    size_t steps;                  /* its layers; 0 when there is no such chain */
    const LayerError *start, *end; /* where the error becomes noticeable, and where it peaks */
    const LayerError *large;       /* where it first becomes large */
    const LayerError *steepest;    /* where it rises most */
} Decay;

typedef struct {
    VECTOR(LayerError) layers; /* in the order of running */
    const LayerError *jump;    /* the first where the error jumps, or NULL */
    Decay decay;
    const LayerError *worst; /* by what it passes on; NULL if all are exact */
    size_t unmatched;        /* float tensors of the reference that have no match */
    size_t samples;
} LayerComparison;

/* Memory does not grow with the number of samples. */
Status layers_compare(LayerComparison *result, Arena *arena, const RunSetup *setup,
                      const Model *reference, const Model *candidate, Error *error);

typedef struct {
    const char *name;    /* "start" */
    const char *meaning; /* "becomes noticeable" */
    const LayerError *layer;
} Landmark;

enum { DECAY_LANDMARKS = 4 };

#define DECAY_ADVICE                                                                               \
    "No one layer is to blame. Try a scale for each channel, other ranges, or wider activations."

/* The places that describe a decay, for every form of output. */
Landmark decay_landmark(const Decay *decay, size_t index);

#endif
