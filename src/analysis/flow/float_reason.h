/* Every reason for which a node stays float. */
#ifndef ANALYSIS_FLOW_FLOAT_REASON_H
#define ANALYSIS_FLOW_FLOAT_REASON_H

typedef enum {
    MAY_BE_INTEGER,

    /* The float plan finds these. Where several apply it gives the first, with its cause. */
    FLOAT_DECIDES_SHAPE,  /* the node whose shape it decides */
    FLOAT_DATA_DEPENDENT, /* the NMS, NonZero or the like that it is or follows */
    FLOAT_DECODE,         /* one of the last learned layers, or NULL */
    FLOAT_MASK,           /* the node that brings in the extreme constant */
    FLOAT_FEEDS_LOG,      /* the Log */
    FLOAT_NORM,           /* the normalization that it is or feeds */
    FLOAT_DIVISOR,        /* the division that it is or whose divisor it computes */
    FLOAT_SOFTMAX,        /* itself, as for the rest */
    FLOAT_INTERPOLATES,   /* a Resize that makes new values */
    FLOAT_UNKNOWN_OPERATOR,
    FLOAT_NO_ACTIVATION, /* works on constants, sizes or integers: there is nothing to round */

    /* The quantizer's own, which depend on its form, target and options. */
    FLOAT_ALREADY_QUANTIZED,
    FLOAT_IN_SUBGRAPH,
    FLOAT_NOT_RUNNABLE,
    FLOAT_NO_WEIGHTS,
    FLOAT_LEFT_WEIGHTS,
    FLOAT_NON_FINITE_WEIGHT,
    FLOAT_NO_KERNEL,
    FLOAT_KEPT,
    FLOAT_RECOVERED,
    FLOAT_UNSEEN,
    FLOAT_BLANK,
    FLOAT_COMPUTED_OPERANDS,
    FLOAT_CONSTANT_OPERAND,
    FLOAT_STEM,
    FLOAT_NARROW_HEAD,
    FLOAT_NO_FASTER,
    FLOAT_SLOW_ON_BYTES,
    FLOAT_ISOLATED,
    FLOAT_LEFT_TO_TARGET,

    /* For staying float32 in a model of float16. */
    FLOAT_NO_HALF_FORM,
    FLOAT_OUT_OF_RANGE,
    FLOAT_UNBOUNDED,
    FLOAT_NEEDS_DIGITS,
    FLOAT_FOLLOWS_FLOAT,
    FLOAT_REASON_COUNT
} FloatReason;

/* For JSON: "decode", "decides-shape". */
const char *float_reason_name(FloatReason reason);
/* Completes "stays float because it ...". */
const char *float_reason_text(FloatReason reason);

#endif
