/*
 * Which of ONNX Runtime's kernels runs a Conv, and what it has to do. The fast ones take only
 * round numbers of channels. The rules are those for AVX2, in 1.26.
 */
#ifndef TARGET_CONV_KERNELS_H
#define TARGET_CONV_KERNELS_H

#include "target/kernel_times.h"

/* The packed integer kernel takes depthwise Convs with a multiple of so many channels. */
enum { DEPTHWISE_LANES = 16 };
/* A dense kernel makes so many outputs at once, so fewer take as long. */
enum { OUTPUTS_AT_ONCE = 16 };

typedef struct {
    size_t groups, depth, outputs; /* the last two are the channels of one group */
    size_t taps;
    bool is_map;      /* it has two spatial axes */
    double positions; /* of the result, over the whole batch */
    double elements;  /* the mean of those read and written */
} ConvSize;

TimedKernel float_conv_kernel(const Target *target, const ConvSize *size);
/* The float one for weights that are not constant. */
TimedKernel plain_conv_kernel(const ConvSize *size);
TimedKernel integer_conv_kernel(const ConvSize *size);
Workload conv_workload(const ConvSize *size);

#endif
