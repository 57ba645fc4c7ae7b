/*
 * What ONNX Runtime's CPU provider lacks, or gets wrong, on integers. A written model must suit
 * every version from 1.17 on, so a quirk stays until the oldest of those is rid of it. Each names
 * the versions in which it was seen.
 */
#ifndef TARGET_ORT_QUIRKS_H
#define TARGET_ORT_QUIRKS_H

#include "infer/facts.h"
#include "target/targets.h"

/* The fast integer Conv needs so many input channels in a group. 1.24. */
enum { ORT_LEAST_CONV_DEPTH = 4 };

/* Whether the node's integer form fails, or gives wrong values. */
bool ort_breaks_on_integers(const Node *node);
/* Whether it has a kernel for this operator on integers, among those without weights. */
bool ort_has_arithmetic_kernel(const Node *node);
/* Whether a weighted node has a kernel, and whether that kernel can also write floats. */
bool ort_has_layer_kernel(const Node *node);
bool ort_kernel_writes_floats(const Node *node);
/* Whether its DynamicQuantizeLSTM can stand for a recurrent node. */
bool ort_has_dynamic_recurrent_kernel(const Node *node);

/* Whether it would move the node to channels-last after an integer Conv, and misread its axes. */
bool ort_misreads_axes(const Node *node);
/* Whether it would move a Q up through the float node, onto a kernel that is far slower. */
bool ort_slows_before_q(const Facts *facts, const Node *node);
/* Whether the node is a Transpose that is far slower on bytes, and so also behind a DQ. */
bool ort_transposes_bytes_slowly(const Facts *facts, const Node *node);
/* The least that the range of an integer Softmax's output must reach. */
float ort_least_softmax_reach(const Facts *facts, const Node *softmax);

/* Whether this processor's kernels might saturate on weights that were made for the target. */
bool ort_may_saturate_here(const Target *target);

#endif
