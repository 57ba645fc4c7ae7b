/*
 * On x86 without VNNI, an integer kernel multiplies uint8 activations by int8 weights and adds
 * each two neighbouring products in 16 bits, where the sum saturates. It cannot while the two
 * weights add up to at most PAIR_LIMIT in magnitude.
 */
#ifndef TARGET_SATURATION_H
#define TARGET_SATURATION_H

#include "ir/model.h"
#include "target/targets.h"

enum { PAIR_LIMIT = INT16_MAX / UINT8_MAX };

/*
 * A weight as the kernel reads it: for each output channel, the `length` terms of one sum.
 * Terms 2k and 2k+1 are a pair. A Conv's terms run over height, then width, then channel.
 */
typedef struct {
    size_t channels, length;
    size_t channel_axis; /* of the weight */
    bool has_pairs;      /* false where the kernel widens first, as a depthwise Conv's does */

    size_t taps;    /* a Conv's height times width; otherwise 1 */
    size_t columns; /* of a matrix whose columns are the channels; otherwise 0 */
} WeightLayout;

/*
 * For input 1 of a Conv, Gemm or MatMul, or the weight of its integer kernel. False for other
 * nodes, and for a weight that is empty or of the wrong rank. Each matrix of a batched MatMul
 * weight brings channels of its own.
 */
bool weight_layout(WeightLayout *layout, const Node *node, const Tensor *weight);

/* Where a term of a channel's sum lies in the weight. */
static inline size_t weight_index(const WeightLayout *layout, size_t channel, size_t term)
{
    if (layout->columns) {
        size_t matrix = channel / layout->columns;
        return (matrix * layout->length + term) * layout->columns + channel % layout->columns;
    }
    size_t depth = layout->length / layout->taps;
    return channel * layout->length + term % depth * layout->taps + term / depth;
}

/* Which weights of a channel may share a 16-bit sum. */
typedef enum { PAIRS_NONE, PAIRS_OF_NEIGHBOURS, PAIRS_OF_ANY } Pairing;

Pairing weight_pairing(const WeightLayout *layout, const Node *node, const Target *target);

typedef struct {
    size_t pairs, saturating;
    int worst; /* the largest magnitude of a pair's sum */
} Saturation;

/* `weight` is readable and int8. */
Saturation weight_saturation(const WeightLayout *layout, const Tensor *weight);
/* The largest magnitude that any two weights of one channel add up to. */
int weight_worst_of_any_pair(const WeightLayout *layout, const Tensor *weight);

#endif
