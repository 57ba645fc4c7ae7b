#include "target/ort_quirks.h"

#include "analysis/flow/resampling.h"
#include "infer/operands.h"
#include "ir/attribute.h"
#include "ir/query.h"

enum { PAD_AXES = 3, MANY_MATRICES = 64 };

/* The pool refuses dilations (1.17 to 1.32), and miscounts a window that overhangs (1.26, 1.32). */
static bool is_broken_pool(const Node *node)
{
    return node_is(node, "AveragePool") &&
           (node_attribute(node, "dilations") ||
            (node_int(node, "ceil_mode", 0) && node_int(node, "count_include_pad", 0)));
}

/* A cubic Resize fails, and a crop is padded with an unscaled value. 1.17 to 1.26; not 1.32. */
static bool is_broken_resize(const Node *node)
{
    return node_is(node, "Resize") &&
           (same_string(node_string(node, "mode", ""), "cubic") || resize_crops(node));
}

bool ort_breaks_on_integers(const Node *node)
{
    return is_broken_pool(node) || is_broken_resize(node);
}

/* 1.24, as for the next two. */
bool ort_has_arithmetic_kernel(const Node *node)
{
    return node_is(node, "Add") || node_is(node, "Mul") || node_is(node, "AveragePool") ||
           node_is(node, "GlobalAveragePool") || node_is(node, "Sigmoid") ||
           node_is(node, "LeakyRelu");
}

bool ort_has_layer_kernel(const Node *node)
{
    return !node_is(node, "ConvTranspose");
}

bool ort_kernel_writes_floats(const Node *node)
{
    return node_is(node, "Gemm") || node_is(node, "MatMul");
}

/* It has none for a GRU or an RNN, and none with the batch first. 1.24. */
bool ort_has_dynamic_recurrent_kernel(const Node *node)
{
    return node_is(node, "LSTM") && node_int(node, "layout", 0) == 0;
}

/*
 * It takes their operands to cover every axis in order. A CenterCropPad becomes such a Pad, and
 * resize_axes.c cannot complete every Resize. A cubic one shrinks only the last two axes. 1.24.
 */
bool ort_misreads_axes(const Node *node)
{
    if (node_is(node, "Pad"))
        return node_input(node, PAD_AXES) != NULL;
    return (node_is(node, "Resize") || node_is(node, "CenterCropPad")) &&
           (node_attribute(node, "axes") || same_string(node_string(node, "mode", ""), "cubic"));
}

/* It overflows below about twice the mean share. A free length is taken to be short. 1.24. */
float ort_least_softmax_reach(const Facts *facts, const Node *softmax)
{
    const Fact *fact = fact_of(facts, node_input(softmax, 0));
    size_t axis;
    int64_t length;
    bool is_fixed = fact_axis(&axis, fact, node_int(softmax, "axis", -1)) &&
                    expr_number(&length, fact->dims[axis]);
    return is_fixed && length > 2 ? 2 / (float)length : 1;
}

/* On x86 without VNNI, whatever the version; see saturation.h. */
bool ort_may_saturate_here(const Target *target)
{
#if defined(__x86_64__)
    return !target->pair_safe && !__builtin_cpu_supports("avx512vnni");
#else
    (void)target;
    return false;
#endif
}

/* 1.24 and 1.26: bytes are pooled quickly only in channels-last, behind an integer Conv. */
bool ort_slows_before_q(const Facts *facts, const Node *node)
{
    return node_is(node, "MaxPool") || ort_transposes_bytes_slowly(facts, node);
}

/* Of the axes from `axis` on, by `step`, that a Transpose leaves in place. Free ones count as 1. */
static double unmoved_elements(const Fact *fact, Ints order, size_t axis, size_t step)
{
    double elements = 1;
    for (int64_t size; axis < order.count && order.items[axis] == (int64_t)axis; axis += step)
        elements *= expr_number(&size, fact->dims[axis]) ? (double)size : 1;
    return elements;
}

/* 1.26: runs of 2 or 4 bytes move as the cells of matrices, and each matrix wakes all threads. */
bool ort_transposes_bytes_slowly(const Facts *facts, const Node *node)
{
    if (!node_is(node, "Transpose"))
        return false;
    const Fact *fact = fact_of(facts, node->inputs[0]);
    Ints order = node_ints(node, "perm");
    if (!fact->has_rank || order.count != fact->rank)
        return false;
    double run = unmoved_elements(fact, order, order.count - 1, (size_t)-1);
    return (run == 2 || run == 4) && unmoved_elements(fact, order, 0, 1) >= MANY_MATRICES;
}
