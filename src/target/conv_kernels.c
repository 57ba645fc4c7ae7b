#include "target/conv_kernels.h"

#include "target/ort_quirks.h"

enum { FLOAT_BLOCK = 8, PADDED_TO_BLOCKS = 4, PACKED_OUTPUTS = 8 };

static bool is_depthwise(const ConvSize *size)
{
    return size->groups > 1 && size->depth == 1 && size->outputs == 1;
}

static bool fits_blocks(const ConvSize *size)
{
    if (is_depthwise(size))
        return size->groups % PADDED_TO_BLOCKS == 0;
    if (size->groups > 1)
        return size->depth % FLOAT_BLOCK == 0 && size->outputs % FLOAT_BLOCK == 0;
    return size->depth < FLOAT_BLOCK || size->depth % PADDED_TO_BLOCKS == 0;
}

TimedKernel plain_conv_kernel(const ConvSize *size)
{
    return is_depthwise(size) ? TIME_PLAIN_DEPTHWISE : TIME_PLAIN_CONV;
}

TimedKernel float_conv_kernel(const Target *target, const ConvSize *size)
{
    if (!target->blocks_float_convs || !size->is_map || !fits_blocks(size))
        return plain_conv_kernel(size);
    return is_depthwise(size) ? TIME_BLOCKED_DEPTHWISE : TIME_BLOCKED_CONV;
}

TimedKernel integer_conv_kernel(const ConvSize *size)
{
    if (is_depthwise(size))
        return size->groups % DEPTHWISE_LANES == 0 ? TIME_PACKED_DEPTHWISE : TIME_INTEGER_DEPTHWISE;
    bool is_packed = size->groups == 1 && size->depth % ORT_LEAST_CONV_DEPTH == 0 &&
                     size->outputs >= OUTPUTS_AT_ONCE && size->outputs % PACKED_OUTPUTS == 0;
    return is_packed ? TIME_PACKED_CONV : TIME_INTEGER_CONV;
}

Workload conv_workload(const ConvSize *size)
{
    double terms = (double)(size->groups * size->depth * size->taps);
    size_t outputs = is_depthwise(size) ? 1 : MAX(size->outputs, OUTPUTS_AT_ONCE);
    size_t runs = size->taps * (is_depthwise(size) ? 1 : size->groups);
    return (Workload){.calls = 1,
                      .multiply_adds = size->positions * terms * (double)outputs,
                      .elements = size->elements,
                      .weights = terms * (double)size->outputs,
                      .gathers = size->positions * (double)runs};
}
