#include "target/kernel_times.h"

/*
 * By `make bench-kernels`, on an AMD EPYC with AVX2 and no VNNI, with ONNX Runtime 1.24. After each
 * row stands by how much it typically misses a measurement.
 */
static const Workload rates[TIMED_KERNEL_COUNT] = {
    [TIME_BLOCKED_CONV] = {470, 0.0198, 0.11, 0.0153},      /* 8% */
    [TIME_PLAIN_CONV] = {717, 0.0215, 0.471, 0.0326},       /* 33% */
    [TIME_INTEGER_CONV] = {703, 0.0102, 0.214, 0.00966},    /* 20% */
    [TIME_FLOAT_DEPTHWISE] = {373, 0.0395, 0, 1.54},        /* 3% */
    [TIME_INTEGER_DEPTHWISE] = {1036, 0.0483, 0.22, 0},     /* 33% */
    [TIME_FLOAT_MATRIX] = {421, 0.0189, 0.0751, 0.0528},    /* 4% */
    [TIME_INTEGER_MATRIX] = {903, 0.00957, 0.595, 0.00618}, /* 6% */
    [TIME_FLOAT_LSTM] = {3041, 0.0398, 7.23, 0.0196},       /* 9% */
    [TIME_INTEGER_LSTM] = {3919, 0.00641, 15, 0.000381},    /* 11% */
    [TIME_FLOAT_ARITHMETIC] = {418, 0, 0.195, 0},           /* 10% */
    [TIME_INTEGER_ARITHMETIC] = {444, 0, 0.163, 0},         /* 14% */
    [TIME_CONVERSION] = {578, 0, 0.408, 0},                 /* 2% */
    [TIME_LAYOUT_CHANGE] = {1815, 0, 0.479, 0},             /* 4% */
};

/* Assumed, not fitted: what one instruction for a dot product of bytes gains over AVX2's three. */
#define DOT_PRODUCT_GAIN 2

double kernel_nanoseconds(const Target *target, TimedKernel kernel, Workload workload)
{
    Workload rate = rates[kernel];
    bool sums_bytes =
        kernel == TIME_INTEGER_CONV || kernel == TIME_INTEGER_MATRIX || kernel == TIME_INTEGER_LSTM;
    if (sums_bytes && !target->saturates)
        rate.multiply_adds /= DOT_PRODUCT_GAIN;
    return rate.calls * workload.calls + rate.multiply_adds * workload.multiply_adds +
           rate.elements * workload.elements + rate.weights * workload.weights;
}
