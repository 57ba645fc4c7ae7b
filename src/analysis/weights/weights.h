/* A node's stored parameters, and what one pass over a weight reveals. */
#ifndef ANALYSIS_WEIGHTS_WEIGHTS_H
#define ANALYSIS_WEIGHTS_WEIGHTS_H

#include "ir/model.h"

/* An initializer, overridable or not, or a Constant node's `value`; else NULL. Accepts NULL. */
const Tensor *value_stored_tensor(const Value *value);

/*
 * If the value is a float weight that a quantizer will not recognize, the value that stores it: a
 * Constant's output, or a constant behind Cast, Identity, Transpose or a reshaping by constants.
 * Otherwise NULL. Constant folding removes every such chain, unless the weight is tied.
 */
const Value *hidden_weight_source(const Value *value);
/* Whether others read that source too, so that folding would store a large weight twice. */
bool hidden_weight_is_tied(const Value *value);

/* Whether its constant float bias is also the bias of another node, which is to keep it. */
bool bias_is_shared(const Node *node);
/* Whether it is a Gemm whose alpha, or whose beta with a bias present, is not 1. */
bool gemm_is_scaled(const Node *node);

enum { NO_CHANNEL_AXIS = -1 };

/* The axis of input 1 that holds a weighted node's output channels, given that input's rank. */
int weight_output_axis(const Node *node, size_t rank);

typedef struct {
    float peak; /* the largest finite magnitude */
    size_t nan_count, infinite_count;
    size_t channel_count;       /* 0 without an axis */
    const float *channel_peaks; /* likewise finite */
} WeightScan;

/* Reads a readable tensor once, releasing its pages. No channels if the arena fails. */
WeightScan weight_scan(Arena *arena, const Tensor *tensor, int channel_axis);

/* Scans each of a model's stored tensors at most once. */
typedef struct Weights Weights;

/* NULL if the arena fails. */
Weights *weights_new(Arena *arena, const Model *model);
/* Along the output channels of its first weighted user. NULL unless it stores readable floats. */
const WeightScan *weights_scan(Weights *weights, const Value *value);

/* Whether each factor of a scaled Gemm has a float constant that can take it without overflow. */
bool gemm_scaling_can_fold(Weights *weights, const Node *node);

#endif
