#include "quant/weights/halves.h"

#include <fp16.h>
#include <math.h>

#include "quant/weights/feedback.h"

Tensor *tensor_to_half(Arena *arena, const Tensor *single)
{
    Tensor *half = tensor_new(arena, ELEMENT_FLOAT16, single->rank, single->dims);
    for (size_t i = 0; half && i < half->count; i++)
        tensor_set_real(half, i, tensor_real(single, i));
    return half;
}

typedef struct {
    uint16_t *bits;
    double exact;
    double mean, variance; /* of the input that it multiplies */
} Term;

static Term term_at(Tensor *half, const Layer *layer, const Moments *moments, size_t row,
                    size_t term)
{
    size_t index = term_index(layer_row(layer, row), term / layer->depth, term % layer->depth);
    size_t channel = layer_first_input(layer, row) + term % layer->depth;
    double mean = moments_mean(moments, channel);
    return (Term){(uint16_t *)tensor_data(half) + index, tensor_real(layer->weight, index), mean,
                  moments_product(moments, channel, channel) - mean * mean};
}

/* Takes the other neighbour if that lessens the output's squared error. Returns the new shift. */
static double reconsider(Term term, double shift, double least_share)
{
    double stored = fp16_ieee_to_fp32_value(*term.bits), error = term.exact - stored;
    if (error == 0)
        return shift;
    uint16_t other = (uint16_t)(*term.bits + (fabs(term.exact) > fabs(stored) ? 1 : -1));
    double step = fp16_ieee_to_fp32_value(other) - stored, shifted = shift - step * term.mean;
    bool is_better = shifted * shifted + (error - step) * (error - step) * term.variance <
                     shift * shift + error * error * term.variance;
    if (!is_better || error / step < least_share)
        return shift;
    *term.bits = other;
    return shifted;
}

void half_cancel_shift(Tensor *half, const Layer *layer, const Moments *moments)
{
    /* Of the way to its other neighbour, which a weight must have come. */
    static const double shares[] = {0.45, 0.3, 0};
    for (size_t row = 0; row < layer->layout.channels; row++) {
        float bias = layer->bias ? (float)tensor_real(layer->bias, row) : 0;
        double shift = bias - fp16_ieee_to_fp32_value(fp16_ieee_from_fp32_value(bias));
        for (size_t i = 0; i < layer->layout.length; i++) {
            Term term = term_at(half, layer, moments, row, i);
            shift += (term.exact - fp16_ieee_to_fp32_value(*term.bits)) * term.mean;
        }
        for (size_t pass = 0; pass < COUNT_OF(shares); pass++)
            for (size_t i = 0; i < layer->layout.length; i++)
                shift = reconsider(term_at(half, layer, moments, row, i), shift, shares[pass]);
    }
}
