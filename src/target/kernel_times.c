#include "target/kernel_times.h"

/*
 * By `make bench-kernels`, on an AMD EPYC with AVX2 and no VNNI, with ONNX Runtime 1.26. After each
 * row stands by how much it typically misses a measurement.
 */
static const Workload rates[TIMED_KERNEL_COUNT] = {
    [TIME_BLOCKED_CONV] = {417, 0.0214, 0, 0.00844, 0.276},       /* 15% */
    [TIME_PLAIN_CONV] = {817, 0.0257, 0, 0.0315, 0.245},          /* 27% */
    [TIME_PACKED_CONV] = {686, 0.0104, 0.111, 0.0123, 0.982},     /* 5% */
    [TIME_INTEGER_CONV] = {917, 0.00888, 0.556, 0.0431, 3.76},    /* 16% */
    [TIME_BLOCKED_DEPTHWISE] = {264, 0.0383, 0, 2.08, 0.111},     /* 6% */
    [TIME_PLAIN_DEPTHWISE] = {0, 0.179, 0, 17.6, 0.185},          /* 22% */
    [TIME_PACKED_DEPTHWISE] = {907, 0.0391, 0.159, 0.252, 0.831}, /* 1% */
    [TIME_INTEGER_DEPTHWISE] = {1332, 0.0574, 0.464, 0, 1.33},    /* 11% */
    [TIME_FLOAT_MATRIX] = {444, 0.0186, 0.166, 0.0507, 0},        /* 6% */
    [TIME_INTEGER_MATRIX] = {1012, 0.00944, 0.604, 0.00759, 0},   /* 5% */
    [TIME_FLOAT_LSTM] = {3145, 0.04, 7.03, 0.0221, 0},            /* 9% */
    [TIME_INTEGER_LSTM] = {3864, 0.00667, 15, 0.000915, 0},       /* 11% */
    [TIME_FLOAT_ARITHMETIC] = {451, 0, 0.167, 0, 0},              /* 7% */
    [TIME_INTEGER_ARITHMETIC] = {432, 0, 0.155, 0, 0},            /* 1% */
    [TIME_CONVERSION] = {653, 0, 0.417, 0, 0},                    /* 3% */
    [TIME_LAYOUT_CHANGE] = {1774, 0, 0.444, 0, 0},                /* 10% */
};

/* Assumed, not fitted: what one instruction for a dot product of bytes gains over AVX2's three. */
#define DOT_PRODUCT_GAIN 2

double kernel_nanoseconds(const Target *target, TimedKernel kernel, Workload workload)
{
    Workload rate = rates[kernel];
    bool sums_bytes = kernel == TIME_PACKED_CONV || kernel == TIME_INTEGER_CONV ||
                      kernel == TIME_INTEGER_MATRIX || kernel == TIME_INTEGER_LSTM;
    if (sums_bytes && !target->saturates)
        rate.multiply_adds /= DOT_PRODUCT_GAIN;
    return rate.calls * workload.calls + rate.multiply_adds * workload.multiply_adds +
           rate.elements * workload.elements + rate.weights * workload.weights +
           rate.gathers * workload.gathers;
}
