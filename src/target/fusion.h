/* Which weighted nodes ONNX Runtime's CPU provider runs on an integer kernel. */
#ifndef TARGET_FUSION_H
#define TARGET_FUSION_H

#include "target/targets.h"

typedef enum {
    FUSED,
    UNFUSED_FLOAT_NODE, /* neither its input nor its weight is quantized */
    UNFUSED_NO_KERNEL,
    UNFUSED_FLOAT_INPUT,
    UNFUSED_FLOAT_WEIGHT,
    UNFUSED_WIDTH, /* something is not 8 bits wide */
    UNFUSED_FLOAT_OUTPUT,
    UNFUSED_PARTLY_QUANTIZED, /* a matrix's result is neither all quantized nor plainly float */
    UNFUSED_SHARED_INT8,      /* x86 converts to uint8 only a tensor with one reader */
    UNFUSED_MIXED_TYPES,
    UNFUSED_FLOAT_BIAS, /* though recent runtimes quantize it themselves */
    UNFUSED_BETA,
} Obstacle;

typedef struct {
    Obstacle obstacle;
    const Value *tensor;    /* the one in the way; may be NULL */
    ElementType activation; /* what the kernel reads, when it is fused */
} Fusion;

/* For a weighted node. An integer kernel counts as fused. */
Fusion node_fusion(const Node *node, const Target *target);

/* Whether the runtime copies a Q or a DQ across it. Accepts NULL. */
bool node_passes_encoding(const Node *node);

/* The Q that alone reads the value, perhaps after a Relu or Clip that it replaces; or NULL. */
Node *value_quantizer(const Value *value);

/*
 * A matrix kernel writes floats only if nothing suggests otherwise: neither a Q among several
 * readers, nor a Relu or a Clip that no Q replaces.
 */
bool value_seems_quantized(const Value *value);

/* Whether a node that does nothing keeps the runtime from joining a Q or a DQ with its neighbour.
 */
bool node_parts_quantized_group(const Node *node);

#endif
