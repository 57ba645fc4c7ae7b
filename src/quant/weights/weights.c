#include "quant/weights/weights.h"

#include <math.h>

#include "quant/calibrate/dot.h"

/* Half of int32 is left for the sum of products that the bias is added to. */
#define LARGEST_BIAS 0x1p30F

/* In steps. A weight stays next to its value, for inputs that do not vary as calibration's did. */
#define LARGEST_SHIFT 0.5F

enum { FULL_LIMIT = 127, HALF_LIMIT = PAIR_LIMIT / 2 };

Tensor *layer_scaled_weight(Arena *arena, const Layer *layer, const float *input_factors,
                            const float *output_factors)
{
    const Tensor *weight = layer->weight;
    Tensor *scaled = tensor_new(arena, ELEMENT_FLOAT, weight->rank, weight->dims);
    if (!scaled)
        return NULL;
    float *values = tensor_data(scaled);
    tensor_read_floats(values, weight, 0, weight->count);
    tensor_release(weight, 0, weight->count);
    for (size_t row = 0; row < layer->layout.channels && (input_factors || output_factors); row++) {
        size_t first = layer_first_input(layer, row);
        RowPlace place = layer_row(layer, row);
        for (size_t i = 0; i < layer->depth; i++) {
            float factor = factor_at(output_factors, row) / factor_at(input_factors, first + i);
            for (size_t tap = 0; tap < layer->layout.taps; tap++)
                values[term_index(place, tap, i)] *= factor;
        }
    }
    return scaled;
}

Tensor *layer_scaled_bias(Arena *arena, const Layer *layer, const float *output_factors)
{
    Tensor *scaled = tensor_new(arena, ELEMENT_FLOAT, 1, (int64_t[]){(int64_t)layer->outputs});
    for (size_t i = 0; scaled && layer->bias && i < layer->outputs; i++)
        tensor_set_real(scaled, i, tensor_real(layer->bias, i) * factor_at(output_factors, i));
    return scaled;
}

typedef struct {
    const Layer *layer;
    const Rounding *rounding;
    Feedback feedback;
    const float *weights; /* scaled, in the tensor's order */
    float *means;         /* of the input, as stored, by turn; NULL to leave the bias alone */
    /* Of one row. */
    float *terms;
    int8_t *steps;  /* of each term, or 0 until it is rounded */
    float *errors;  /* by tap and turn */
    float *carried; /* at one tap: each turn's error, plus what the earlier taps left it */
} Rounder;

static void load_row(Rounder *rounder, size_t row)
{
    const Layer *layer = rounder->layer;
    RowPlace place = layer_row(layer, row);
    float *term = rounder->terms;
    for (size_t tap = 0; tap < layer->layout.taps; tap++)
        for (size_t i = 0; i < layer->depth; i++)
            *term++ = rounder->weights[term_index(place, tap, i)];
}

static int weight_limit(const Rounder *rounder)
{
    return rounder->rounding->pairing == PAIRS_OF_ANY ? HALF_LIMIT : FULL_LIMIT;
}

/* With the term at `term ^ 1`. */
static bool is_paired(const Rounder *rounder, size_t term)
{
    return rounder->rounding->pairing == PAIRS_OF_NEIGHBOURS &&
           (term ^ 1) < rounder->layer->layout.length;
}

static float row_scale(const Rounder *rounder)
{
    float reach = 0;
    const float *terms = rounder->terms;
    for (size_t term = 0; term < rounder->layer->layout.length; term++) {
        reach = MAX(reach, fabsf(terms[term]));
        if (term % 2 == 1 && is_paired(rounder, term))
            reach = MAX(reach, fabsf(terms[term - 1] + terms[term]));
    }
    return reach / (float)weight_limit(rounder);
}

static void choose_scales(Rounder *rounder, Tensor *scales, const Tensor *bias)
{
    float *values = tensor_data(scales);
    for (size_t row = 0; row < rounder->layer->layout.channels; row++) {
        load_row(rounder, row);
        float *scale = &values[row % scales->count];
        *scale = fmaxf(*scale, fmaxf(row_scale(rounder), SMALLEST_SCALE));
    }
    for (size_t i = 0; bias && rounder->rounding->input.step > 0 && i < bias->count; i++) {
        double least = fabs(tensor_real(bias, i)) / (rounder->rounding->input.step * LARGEST_BIAS);
        values[i % scales->count] = fmaxf(values[i % scales->count], (float)least);
    }
}

static void carry_from_earlier_taps(Rounder *rounder, size_t tap)
{
    size_t depth = rounder->layer->depth;
    memset(rounder->carried, 0, depth * sizeof *rounder->carried);
    for (size_t earlier = 0; rounder->feedback.taps && earlier < tap; earlier++) {
        float share = rounder->feedback.taps[tap * MOMENT_BLOCK + earlier];
        for (size_t i = 0; i < depth; i++)
            rounder->carried[i] += share * rounder->errors[earlier * depth + i];
    }
}

static float owed_by_channels(const Rounder *rounder, size_t first, size_t turn)
{
    if (!rounder->feedback.channels)
        return 0;
    size_t start = block_start(rounder->layer, turn);
    return dot_product(rounder->feedback.channels + turn * MOMENT_BLOCK,
                       rounder->carried + (start - first), turn - start);
}

/* `partner` is the other of this weight's pair, or 0. */
static int round_weight(float steps, int limit, int partner)
{
    float least = (float)(-limit - MIN(partner, 0));
    float greatest = (float)(limit - MAX(partner, 0));
    return (int)lrintf(MIN(MAX(steps, least), greatest));
}

static void round_row(Rounder *rounder, int8_t *integers, size_t row, float scale)
{
    const Layer *layer = rounder->layer;
    size_t first = layer_first_input(layer, row);
    RowPlace place = layer_row(layer, row);
    int limit = weight_limit(rounder);
    memset(rounder->steps, 0, layer->layout.length);
    for (size_t tap = 0; tap < layer->layout.taps; tap++) {
        carry_from_earlier_taps(rounder, tap);
        for (size_t i = 0; i < layer->depth; i++) {
            size_t channel = channel_in_turn(&rounder->feedback, first + i) - first;
            size_t term = tap * layer->depth + channel;
            float owed = rounder->carried[i] + owed_by_channels(rounder, first, first + i);
            int partner = is_paired(rounder, term) ? rounder->steps[term ^ 1] : 0;
            float shift = MIN(MAX(owed / scale, -LARGEST_SHIFT), LARGEST_SHIFT);
            int steps = round_weight(rounder->terms[term] / scale + shift, limit, partner);
            float error = rounder->terms[term] - (float)steps * scale;
            integers[term_index(place, tap, channel)] = rounder->steps[term] = (int8_t)steps;
            rounder->errors[tap * layer->depth + i] = error;
            rounder->carried[i] += error;
        }
    }
}

static double mean_error(const Rounder *rounder, size_t row)
{
    const Layer *layer = rounder->layer;
    const float *means = rounder->means + layer_first_input(layer, row);
    double sum = 0;
    for (size_t tap = 0; tap < layer->layout.taps; tap++)
        sum += dot_product(rounder->errors + tap * layer->depth, means, layer->depth);
    return sum;
}

static bool open_rounder(Rounder *rounder, Arena *scratch)
{
    const Layer *layer = rounder->layer;
    const Rounding *rounding = rounder->rounding;
    const LayerInput *input = &rounding->input;
    Tensor *weights = layer_scaled_weight(scratch, layer, input->factors, rounding->output_factors);
    rounder->weights = weights ? tensor_data(weights) : NULL;
    rounder->terms = ARENA_ARRAY(scratch, float, layer->layout.length);
    rounder->steps = ARENA_ARRAY(scratch, int8_t, layer->layout.length);
    rounder->errors = ARENA_ARRAY(scratch, float, layer->layout.length);
    rounder->carried = ARENA_ARRAY(scratch, float, layer->depth);
    if (input->moments && rounding->corrects_bias && layer->takes_bias)
        rounder->means = ARENA_ARRAY(scratch, float, input->moments->channels);
    if (input->moments && rounding->compensates)
        rounder->feedback = feedback_new(scratch, layer, input, rounder->means != NULL);
    for (size_t turn = 0; rounder->means && turn < input->moments->channels; turn++) {
        size_t channel = channel_in_turn(&rounder->feedback, turn);
        rounder->means[turn] =
            (float)moments_mean(input->moments, channel) * factor_at(input->factors, channel);
    }
    return !scratch->failed;
}

static void round_rows(RoundedLayer *rounded, Arena *arena, Rounder *rounder)
{
    const Layer *layer = rounder->layer;
    const Rounding *rounding = rounder->rounding;
    int64_t channels = (int64_t)layer->layout.channels;
    size_t scale_rank = rounding->per_channel && layer->has_scale_axis ? 1 : 0;
    rounded->integers = tensor_new(arena, ELEMENT_INT8, layer->weight->rank, layer->weight->dims);
    rounded->scales = tensor_new(arena, ELEMENT_FLOAT, scale_rank, &channels);
    if (layer->bias || rounder->means)
        rounded->bias = layer_scaled_bias(arena, layer, rounding->output_factors);
    if (arena->failed)
        return;
    choose_scales(rounder, rounded->scales, rounded->bias);
    for (size_t row = 0; row < layer->layout.channels; row++) {
        load_row(rounder, row);
        float scale = (float)tensor_real(rounded->scales, row % rounded->scales->count);
        round_row(rounder, tensor_data(rounded->integers), row, scale);
        if (rounder->means)
            tensor_set_real(rounded->bias, row,
                            tensor_real(rounded->bias, row) + mean_error(rounder, row));
    }
}

bool layer_round(RoundedLayer *rounded, Arena *arena, const Layer *layer, const Rounding *rounding)
{
    *rounded = (RoundedLayer){0};
    Arena scratch = {0};
    Rounder rounder = {.layer = layer, .rounding = rounding};
    if (open_rounder(&rounder, &scratch))
        round_rows(rounded, arena, &rounder);
    arena->failed |= scratch.failed;
    arena_free(&scratch);
    return !arena->failed;
}
