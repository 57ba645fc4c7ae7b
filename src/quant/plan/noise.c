#include "quant/plan/noise.h"

#include <math.h>

/*
 * The levels that a weight's error is worth, fitted. A Conv's are mostly made up for by its other
 * taps and its bias. A matrix has neither, and errs alike for every token.
 */
#define CONV_LEVELS 250.0
#define MATRIX_LEVELS 70.0

static double to_order(double x)
{
    _Static_assert(NORM_ORDER == 8, "three squarings");
    x *= x;
    x *= x;
    return x * x;
}

void noise_of_tensor(Noise *noise, const Recipe *recipe, const Value *value,
                     const double *sensitivities)
{
    Source source = source_of(recipe->prepared, value);
    const QuantOptions *options = recipe->options;
    Method method = options->method == METHOD_MINMAX ? METHOD_MINMAX : METHOD_MSE;
    double levels = exp2(element_bits(options->activation));
    for (size_t channel = 0; channel < noise->map.count; channel++) {
        Part part = source_part(&source, channel, 1);
        Extremes range = range_choose(&(Distribution){&part, 1, 1}, method, options);
        double low = -range.least, high = range.greatest;
        if (options->symmetric)
            low = high = fmax(low, high);
        noise->channels[channel] =
            (ChannelNoise){sensitivities[channel] / (levels * levels), low, high};
    }
}

/* What the rows of a layer add up, for each of its inputs. */
typedef struct {
    Layer layer;
    const float *weights;
    double *inverses; /* of the factors */
    double *powers;   /* of one row's weights as stored */
    double *shares;   /* in the rows' largest weights, each by the harm of that row's step */
    double harm;
} Columns;

static void add_row(Columns *columns, size_t row, double sensitivity)
{
    const Layer *layer = &columns->layer;
    size_t first = layer_first_input(layer, row);
    RowPlace place = layer_row(layer, row);
    double total = 0;
    for (size_t i = 0; i < layer->depth; i++) {
        double power = 0;
        for (size_t tap = 0; tap < layer->layout.taps; tap++)
            power += to_order(columns->weights[term_index(place, tap, i)] *
                              columns->inverses[first + i]);
        total += columns->powers[i] = power;
    }
    if (total == 0 || !isfinite(total))
        return;
    double harm = sensitivity * pow(total, 2.0 / NORM_ORDER);
    for (size_t i = 0; i < layer->depth; i++)
        columns->shares[first + i] += columns->powers[i] * (harm / total);
    columns->harm += harm;
}

static void describe_columns(Noise *noise, const Columns *columns, const Source *input)
{
    const Layer *layer = &columns->layer;
    double levels = layer->input_axis == AXIS_SECOND ? CONV_LEVELS : MATRIX_LEVELS;
    double harm =
        columns->harm * (double)layer->layout.taps / (double)layer->groups / (levels * levels);
    for (size_t i = 0; i < noise->map.count; i++) {
        Part part = source_part(input, i, 1);
        double largest = pow(columns->shares[i] / columns->harm, 1.0 / NORM_ORDER);
        noise->channels[i] =
            (ChannelNoise){harm * part_variance(&part), 0, largest / columns->inverses[i]};
    }
}

Noise noise_of_weights(Arena *arena, const Recipe *recipe, const Node *node, ChannelMap map,
                       const double *row_sensitivities, const float *factors)
{
    Noise noise = {map, ARENA_ARRAY(arena, ChannelNoise, map.count), true};
    Arena scratch = {0};
    Columns columns = {.inverses = ARENA_ARRAY(&scratch, double, map.count),
                       .powers = ARENA_ARRAY(&scratch, double, map.count),
                       .shares = ARENA_ARRAY(&scratch, double, map.count)};
    layer_of(&columns.layer, node);
    columns.weights = layer_weights(&scratch, &columns.layer);
    arena->failed |= scratch.failed;
    for (size_t i = 0; i < map.count && !arena->failed; i++)
        columns.inverses[i] = 1.0 / factors[map.items[i]];
    for (size_t row = 0; row < columns.layer.layout.channels && !arena->failed; row++)
        add_row(&columns, row, row_sensitivities[row]);
    Source input = source_of(recipe->prepared, node->inputs[0]);
    if (columns.harm > 0)
        describe_columns(&noise, &columns, &input);
    arena_free(&scratch);
    return noise;
}

static double stretch_at(const Noise *noise, const float *factors, size_t channel)
{
    double factor = factors ? factors[noise->map.items[channel]] : 1;
    return noise->is_of_weights ? 1 / factor : factor;
}

double noise_harm(Pull *pulls, const Noise *noise, const float *factors)
{
    double harm = 0, lows = 0, highs = 0;
    for (size_t i = 0; i < noise->map.count; i++) {
        double stretch = stretch_at(noise, factors, i);
        harm += noise->channels[i].harm / (stretch * stretch);
        lows += to_order(noise->channels[i].low * stretch);
        highs += to_order(noise->channels[i].high * stretch);
    }
    double low = pow(lows, 1.0 / NORM_ORDER), high = pow(highs, 1.0 / NORM_ORDER),
           range = low + high;
    double by_low = lows > 0 ? harm * range * low / lows : 0,
           by_high = highs > 0 ? harm * range * high / highs : 0;
    for (size_t i = 0; pulls && i < noise->map.count; i++) {
        const ChannelNoise *channel = &noise->channels[i];
        double stretch = stretch_at(noise, factors, i);
        double widens =
            by_low * to_order(channel->low * stretch) + by_high * to_order(channel->high * stretch);
        double refines = range * range * channel->harm / (stretch * stretch);
        Pull *pull = &pulls[noise->map.items[i]];
        pull->rise += noise->is_of_weights ? refines : widens;
        pull->fall += noise->is_of_weights ? widens : refines;
    }
    return harm * range * range;
}
