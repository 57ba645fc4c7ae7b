#include "target/saturation.h"

#include <stdlib.h>

#include "analysis/flow/quantized.h"
#include "ir/attribute.h"
#include "ir/query.h"

static WeightLayout convolution_layout(const Node *node, const Tensor *weight)
{
    size_t channels = (size_t)weight->dims[0];
    size_t depth = (size_t)weight->dims[1];
    bool is_depthwise = depth == 1 && node_int(node, "group", 1) == weight->dims[0];
    return (WeightLayout){.channels = channels,
                          .length = weight->count / channels,
                          .taps = weight->count / channels / depth,
                          .has_pairs = !is_depthwise};
}

static WeightLayout matrix_layout(const Tensor *weight, bool rows_are_channels)
{
    size_t length = (size_t)weight->dims[weight->rank - (rows_are_channels ? 1 : 2)];
    return (WeightLayout){.channels = weight->count / length,
                          .length = length,
                          .channel_axis = rows_are_channels ? 0 : weight->rank - 1,
                          .has_pairs = true,
                          .taps = 1,
                          .columns =
                              rows_are_channels ? 0 : (size_t)weight->dims[weight->rank - 1]};
}

bool weight_layout(WeightLayout *layout, const Node *node, const Tensor *weight)
{
    const char *op = node_float_op(node);
    if (weight->count == 0)
        return false;
    if (same_string(op, "Conv") && weight->rank >= 3)
        *layout = convolution_layout(node, weight);
    else if (same_string(op, "Gemm") && weight->rank == 2)
        *layout = matrix_layout(weight, node_int(node, "transB", 0) != 0);
    else if (same_string(op, "MatMul") && weight->rank >= 1)
        *layout = matrix_layout(weight, weight->rank == 1);
    else
        return false;
    return true;
}

/*
 * At an odd depth, which taps oneDNN pairs depends on the groups and on the processor. Unlike ONNX
 * Runtime, it also has integer kernels for a ConvTranspose.
 */
Pairing weight_pairing(const WeightLayout *layout, const Node *node, const Target *target)
{
    if (!target->pair_safe)
        return PAIRS_NONE;
    if (target->pairs_across_taps && node_is(node, "ConvTranspose"))
        return PAIRS_OF_ANY;
    if (!layout->has_pairs)
        return PAIRS_NONE;
    bool spans_taps = layout->taps > 1 && layout->length / layout->taps % 2 == 1;
    return target->pairs_across_taps && spans_taps ? PAIRS_OF_ANY : PAIRS_OF_NEIGHBOURS;
}

static void count_pair(Saturation *saturation, int8_t first, int8_t second)
{
    int sum = abs(first + second);
    saturation->pairs++;
    saturation->saturating += sum > PAIR_LIMIT;
    saturation->worst = MAX(saturation->worst, sum);
}

/* A pair lies in neighbouring rows, so going by rows keeps few pages in memory. */
static void scan_rows(Saturation *saturation, const WeightLayout *layout, const Tensor *weight)
{
    const int8_t *data = (const int8_t *)weight->payload.data;
    for (size_t channel = 0; channel < layout->channels; channel += layout->columns) {
        for (size_t term = 0; term + 1 < layout->length; term += 2) {
            const int8_t *row = data + weight_index(layout, channel, term);
            for (size_t column = 0; column < layout->columns; column++)
                count_pair(saturation, row[column], row[layout->columns + column]);
        }
    }
}

static void scan_channels(Saturation *saturation, const WeightLayout *layout, const Tensor *weight)
{
    const int8_t *data = (const int8_t *)weight->payload.data;
    for (size_t channel = 0; channel < layout->channels; channel++)
        for (size_t term = 0; term + 1 < layout->length; term += 2)
            count_pair(saturation, data[weight_index(layout, channel, term)],
                       data[weight_index(layout, channel, term + 1)]);
}

Saturation weight_saturation(const WeightLayout *layout, const Tensor *weight)
{
    Saturation saturation = {0};
    if (!layout->has_pairs)
        return saturation;
    if (layout->columns)
        scan_rows(&saturation, layout, weight);
    else
        scan_channels(&saturation, layout, weight);
    tensor_release(weight, 0, weight->count);
    return saturation;
}

int weight_worst_of_any_pair(const WeightLayout *layout, const Tensor *weight)
{
    const int8_t *data = (const int8_t *)weight->payload.data;
    int worst = 0;
    for (size_t channel = 0; channel < layout->channels; channel++) {
        int8_t least = 0, greatest = 0;
        for (size_t term = 0; term < layout->length; term++) {
            int8_t value = data[weight_index(layout, channel, term)];
            worst = MAX(worst, MAX(value + greatest, -(value + least)));
            least = (int8_t)MIN(least, value);
            greatest = (int8_t)MAX(greatest, value);
        }
    }
    tensor_release(weight, 0, weight->count);
    return worst;
}
