/*
 * Following the batch from node to node. A value that does not hold the batch keeps its contents
 * exactly; one that does holds, for each sample, what it held for a sample before.
 */
#ifndef PASSES_DEVICE_BATCH_FLOW_H
#define PASSES_DEVICE_BATCH_FLOW_H

#include "passes/device/batch.h"
#include "passes/rewrite.h"

/* An axis may hold more than the batch, as [batch * heads] and [length * batch] do. */
typedef struct {
    bool is_batched;
    size_t axis;
    bool is_inner; /* the batch varies fastest along the axis, not slowest */
} BatchPlace;

typedef struct {
    const Facts *facts; /* at the traced batch */
    int64_t traced;
    int64_t batch;      /* or DYNAMIC_BATCH */
    Value *count;       /* the new batch as a list of one */
    BatchPlace *places; /* by value id, for the values that the facts know */
    size_t value_count;
} BatchFlow;

/* Places the batch in the node's outputs, rewriting what must change. False if it cannot. */
bool batch_flow_through(BatchFlow *flow, Node *node);

/* batch_sizes.c */

/* A Reshape, Flatten or Squeeze, whose batch goes wherever the order of elements puts it. */
bool batch_reshape(BatchFlow *flow, Node *node);
/* Rewrites the input that lists the sizes of the node's result, whose batch is at `axis`. */
bool batch_retarget(BatchFlow *flow, Node *node, size_t index, size_t axis);
/* Makes a Shape go on giving the traced size. */
bool batch_keep_shape(BatchFlow *flow, Node *node);
/* Repeats an input that lacks the batch, so that every sample has it at `place`. */
bool batch_repeat(BatchFlow *flow, Node *node, size_t index, BatchPlace place);

static inline BatchPlace batch_place(const BatchFlow *flow, const Value *value)
{
    return value && value->id < flow->value_count ? flow->places[value->id] : (BatchPlace){0};
}

#endif
