/*
 * Where a quantized model will run. Code asks what a target can do, never which one it is, so a new
 * target is one row.
 */
#ifndef TARGET_TARGETS_H
#define TARGET_TARGETS_H

#include "ir/model.h"

/* A set of element types. */
#define TYPE_BIT(type) (1U << (type))

typedef enum {
    /* Q/DQ on the inputs and outputs of every integer node: the runtime fuses each such group. */
    PLACE_AROUND_NODES,
    /* Q/DQ only on the inputs of weighted nodes: the compiler spreads integers from there. */
    PLACE_BEFORE_WEIGHTED,
} Placement;

/* What a target cannot load, or will not run in integers. */
typedef enum {
    REJECTS_DYNAMIC_SHAPES = 1 << 0,
    REJECTS_CONTROL_FLOW = 1 << 1,        /* If, Loop and Scan */
    REJECTS_ZERO_POINTS = 1 << 2,         /* other than 0 */
    REJECTS_QOPERATOR = 1 << 3,           /* QLinearConv and its kin */
    REJECTS_DYNAMIC_ACTIVATIONS = 1 << 4, /* DynamicQuantizeLinear, ConvInteger, MatMulInteger */
    REJECTS_PER_CHANNEL_MATMUL = 1 << 5,
    REJECTS_INTEGER_BIAS = 1 << 6,
    REJECTS_PER_CHANNEL_TRANSPOSED = 1 << 7, /* the weight of a ConvTranspose */
} Rejection;

typedef struct Target {
    const char *name;
    const char *summary;

    ElementType activation;    /* by default */
    unsigned activation_types; /* all that it takes, as TYPE_BITs */
    float least_range;         /* of an activation, or 0 */
    bool symmetric;            /* activations have zero point 0 by default */

    /* Weights are int8 with zero point 0 and a scale a channel, unless rejected above. */
    bool pair_safe;         /* neighbouring weights must not saturate; see saturation.h */
    bool saturates;         /* and they would, on the target itself */
    bool pairs_across_taps; /* also in a ConvTranspose, as oneDNN does */
    bool integer_bias;      /* int32 behind a DQ; otherwise it stays float */

    Placement placement;
    bool quantizes_residuals; /* PLACE_BEFORE_WEIGHTED: also the skip input of a residual Add */
    bool shares_concat_scale; /* the inputs and the output of a Concat have one scale */
    bool runs_float_on_cpu;   /* the accelerator itself takes only integers */

    bool fuses_qdq_groups; /* by the rules of fusion.h; what does not fuse runs in float */
    bool mixes_precisions; /* a float node among integer ones costs no more than its Q and DQ */
    bool has_mlas_kernels; /* those that quant/ort respells a model for */
    bool
        prefers_unsigned; /* it has kernels for uint8 activations, and converts int8 where it can */
    bool blocks_float_convs; /* it runs a float Conv in blocks of channels, which is faster */

    unsigned rejects; /* Rejections */
} Target;

/* The first is the default, cpu. NULL past the end. */
const Target *target_at(size_t index);
/* The error lists the names. */
Status target_find(const Target **target, const char *name, Error *error);

/* The metadata key under which onnx-quant records a model's target. */
#define TARGET_METADATA_KEY "onnx_preflight.target"

/* The target that the model records, or the default. */
const Target *target_of_model(const Model *model);

static inline bool target_rejects(const Target *target, Rejection rejection)
{
    return (target->rejects & rejection) != 0;
}

bool target_takes_activation(const Target *target, ElementType type);

#endif
