/*
 * How long ONNX Runtime's kernels take on one thread: a linear model, whose rates were fitted once
 * by tests/bench/kernels.c. It only has to tell which of two forms is faster. Nothing is timed
 * while quantizing, so the same input gives the same bytes on any machine.
 */
#ifndef TARGET_KERNEL_TIMES_H
#define TARGET_KERNEL_TIMES_H

#include "target/targets.h"

typedef enum {
    TIME_BLOCKED_CONV, /* float, in blocks of channels */
    TIME_PLAIN_CONV,   /* any other float one */
    TIME_PACKED_CONV,  /* on integers, straight from the map */
    TIME_INTEGER_CONV, /* any other, from a copy of each patch */
    TIME_BLOCKED_DEPTHWISE,
    TIME_PLAIN_DEPTHWISE,
    TIME_PACKED_DEPTHWISE,
    TIME_INTEGER_DEPTHWISE,
    TIME_FLOAT_MATRIX,
    TIME_INTEGER_MATRIX, /* with the Q of its input, and a float result */
    TIME_FLOAT_LSTM,
    TIME_INTEGER_LSTM,
    TIME_FLOAT_ARITHMETIC,
    TIME_INTEGER_ARITHMETIC,
    TIME_CONVERSION,    /* a Q and a DQ */
    TIME_LAYOUT_CHANGE, /* from an integer Conv's order of axes to a float one's, and back */
    TIMED_KERNEL_COUNT
} TimedKernel;

/* What a node has to do, or the nanoseconds that one of each takes. */
typedef struct {
    double calls, multiply_adds;
    double elements; /* the mean of those read and written */
    double weights;
    double gathers; /* runs of channels that a Conv fetches, each for one tap at one position */
} Workload;

double kernel_nanoseconds(const Target *target, TimedKernel kernel, Workload workload);

#endif
