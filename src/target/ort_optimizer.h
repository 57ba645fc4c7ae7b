/*
 * Sound graphs that ONNX Runtime's optimizer breaks, so that they are right only in a session
 * without it. Each fault lies between a value and one of its readers.
 */
#ifndef TARGET_ORT_OPTIMIZER_H
#define TARGET_ORT_OPTIMIZER_H

#include "infer/facts.h"

/* What stops the optimizer, and changes no result. */
typedef enum {
    CURE_FENCE,         /* a Sum or Concat of that one value, which it leaves and stops at */
    CURE_POOL,          /* an AveragePool of single pixels, through which it moves no Transpose */
    CURE_NEGATIVE_ZERO, /* as the fill of the Pad that makes the value */
    CURE_ZERO_POINT,    /* spelled out, for the DQ that makes the value */
} OptimizerCure;

typedef struct {
    const char *releases; /* in which it was seen */
    const char *harm;     /* completes "a default session ..." */
    OptimizerCure cure;
    bool is_past; /* no release from ort_baseline() on has it */
} OptimizerFault;

/* The node that makes the value, or that does once the optimizer has dropped Identity and its kin.
 */
Node *ort_producer(const Facts *facts, const Value *value);

/* What would go wrong if `use` read `value`, which need not be what it reads now; or NULL. */
const OptimizerFault *ort_optimizer_fault(const Facts *facts, const Value *value, const Use *use);

/* The fault's own cure, unless the node that makes the value cannot take it. */
OptimizerCure fault_cure(const OptimizerFault *fault, const Facts *facts, const Value *value);

/* Whether it is a Sum or a Concat of one value that keeps such a fault, or a Q or DQ, away. */
bool node_is_fence(const Facts *facts, const Node *node);

#endif
