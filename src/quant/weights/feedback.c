#include "quant/weights/feedback.h"

#include <math.h>

#define DAMPING 0.01

#define LARGEST_CORRELATION 0.95

typedef double Square[MOMENT_BLOCK][MOMENT_BLOCK];

/* Reads the lower triangle, and spoils it. Gives no feedback unless it is positive definite. */
static void factorize(float *rows, Square matrix, size_t size)
{
    for (size_t i = size; i-- > 0;) {
        if (!(matrix[i][i] > 0)) {
            memset(rows, 0, size * MOMENT_BLOCK * sizeof *rows);
            return;
        }
        for (size_t j = 0; j < i; j++) {
            double weight = matrix[i][j] / matrix[i][i];
            rows[i * MOMENT_BLOCK + j] = (float)weight;
            for (size_t k = 0; k <= j; k++)
                matrix[j][k] -= weight * matrix[i][k];
        }
    }
}

static double covariance(const LayerInput *input, size_t a, size_t b, bool centred)
{
    const Moments *moments = input->moments;
    double product = moments_product(moments, MAX(a, b), MIN(a, b));
    if (centred)
        product -= moments_mean(moments, a) * moments_mean(moments, b);
    return product * factor_at(input->factors, a) * factor_at(input->factors, b);
}

static void order_by_variance(size_t *order, const LayerInput *input, size_t first, size_t size,
                              bool centred)
{
    double variances[MOMENT_BLOCK];
    for (size_t i = 0; i < size; i++) {
        size_t turn = i;
        variances[i] = covariance(input, first + i, first + i, centred);
        for (; turn > 0 && variances[order[turn - 1] - first] < variances[i]; turn--)
            order[turn] = order[turn - 1];
        order[turn] = first + i;
    }
}

/* A heavier diagonal keeps what few positions show by chance from being relied on. */
static void fill_block(Square matrix, const LayerInput *input, const size_t *order, size_t size,
                       bool centred)
{
    double mean = 0;
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j <= i; j++)
            matrix[i][j] = covariance(input, order[i], order[j], centred);
        mean += matrix[i][i] / (double)size;
    }
    double doubt = (double)size / (double)input->moments->positions;
    double floor = DAMPING * mean + (double)input->step * input->step * ROUNDING_VARIANCE;
    for (size_t i = 0; i < size; i++)
        matrix[i][i] = matrix[i][i] * (1 + doubt) + floor;
}

static double neighbour_correlation(const LayerInput *input)
{
    double variance = 0, steps = 0;
    for (size_t channel = 0; channel < input->moments->channels; channel++) {
        double factor = factor_at(input->factors, channel);
        variance += covariance(input, channel, channel, true);
        steps += moments_squared_step(input->moments, channel) * factor * factor;
    }
    double correlation = variance > 0 ? 1 - steps / (2 * variance) : 0;
    return fmin(fmax(correlation, 0), LARGEST_CORRELATION);
}

static double tap_distance(const Tensor *weight, size_t a, size_t b)
{
    double distance = 0;
    for (size_t axis = weight->rank; axis-- > 2;) {
        size_t side = (size_t)weight->dims[axis];
        distance += fabs((double)(a % side) - (double)(b % side));
        a /= side;
        b /= side;
    }
    return distance;
}

static float *tap_feedback(Arena *arena, Square matrix, const Layer *layer, const LayerInput *input)
{
    size_t taps = layer->layout.taps;
    if (taps == 1 || taps > MOMENT_BLOCK)
        return NULL;
    double correlation = neighbour_correlation(input);
    for (size_t i = 0; i < taps; i++)
        for (size_t j = 0; j <= i; j++)
            matrix[i][j] = pow(correlation, tap_distance(layer->weight, i, j));
    float *rows = ARENA_ARRAY(arena, float, taps *MOMENT_BLOCK);
    if (rows)
        factorize(rows, matrix, taps);
    return rows;
}

Feedback feedback_new(Arena *arena, const Layer *layer, const LayerInput *input, bool centred)
{
    size_t channels = input->moments->channels;
    Square *matrix = ARENA_NEW(arena, Square);
    Feedback feedback = {.order = ARENA_ARRAY(arena, size_t, channels),
                         .channels = ARENA_ARRAY(arena, float, channels *MOMENT_BLOCK)};
    if (!matrix || !feedback.order || !feedback.channels)
        return (Feedback){0};
    for (size_t first = 0, end; first < channels; first = end) {
        for (end = first + 1; end < channels && block_start(layer, end) == first;)
            end++;
        order_by_variance(feedback.order + first, input, first, end - first, centred);
        fill_block(*matrix, input, feedback.order + first, end - first, centred);
        factorize(feedback.channels + first * MOMENT_BLOCK, *matrix, end - first);
    }
    feedback.taps = tap_feedback(arena, *matrix, layer, input);
    return feedback;
}
