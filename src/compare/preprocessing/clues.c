#include "compare/preprocessing/clues.h"

#include <math.h>
#include <stdlib.h>

#include "base/sort.h"
#include "infer/op.h"
#include "ir/query.h"

enum { CONV_BIAS = 2, BATCH_NORM_MEAN = 3, BATCH_NORM_VARIANCE = 4, MOST_STEPS = 64, WHITE = 255 };
enum { MAPS_RANK = 4 };

static const uint64_t subsample_step = 2654435761; /* a prime, so that no axis is favoured */
static const double dead_variance = 1e-10;
static const double most_squared_shift = 25;
/* In no trained layer is the picture this faint beside the bias. */
static const double faintest_signal = 0.04, drowned_misfit = 6;

static bool is_between(int64_t place, int64_t places, float begin, float length, size_t side)
{
    double pixel = ((double)place + 0.5) / (double)places * (double)side;
    return pixel >= begin && pixel <= begin + length;
}

static bool shows_padding(const Tensor *maps, int64_t place, const Sample *sample)
{
    if (!sample || sample->pictures.count == 0 || maps->rank != MAPS_RANK)
        return false;
    int64_t height = maps->dims[2], width = maps->dims[3];
    size_t item = (size_t)(place / width / height / maps->dims[1]);
    const Picture *picture = &sample->pictures.items[item % sample->pictures.count];
    Rectangle shown = picture->place;
    return !is_between(place % width, width, shown.left, shown.width, picture->input_size.width) ||
           !is_between(place / width % height, height, shown.top, shown.height,
                       picture->input_size.height);
}

void subsample_take(Subsample *subsample, const Tensor *tensor, const Sample *sample)
{
    if (!tensor || !element_is_numeric(tensor->type) || tensor->count == 0 || tensor->rank < 2)
        return;
    subsample->count = 0;
    subsample->channel_count = (size_t)tensor->dims[1];
    size_t plane = tensor->count / (size_t)tensor->dims[0] / subsample->channel_count;
    for (size_t i = 0; i < tensor->count && subsample->count < SUBSAMPLE_SIZE; i++) {
        size_t place = i * subsample_step % tensor->count;
        if (shows_padding(tensor, (int64_t)place, sample))
            continue;
        subsample->values[subsample->count] = (float)tensor_real(tensor, place);
        subsample->channels[subsample->count++] =
            (uint32_t)(place / plane % subsample->channel_count);
    }
}

typedef struct {
    double count, mean, variance;
} Channel;

static Channel *measure_channels(Arena *arena, size_t count, const Subsample *subsamples,
                                 size_t pictures)
{
    Channel *channels = ARENA_ARRAY(arena, Channel, count);
    for (const Subsample *seen = subsamples; channels && seen < subsamples + pictures; seen++) {
        for (size_t i = 0; seen->channel_count == count && i < seen->count; i++) {
            Channel *channel = &channels[seen->channels[i]];
            double step = seen->values[i] - channel->mean;
            channel->mean += step / ++channel->count;
            channel->variance +=
                (step * (seen->values[i] - channel->mean) - channel->variance) / channel->count;
        }
    }
    return channels;
}

static double batch_norm_misfit(Arena *arena, const Channel *channels, const Tensor *means,
                                const Tensor *variances)
{
    VECTOR(double) gains = {0};
    double shift = 0;
    for (size_t i = 0; i < means->count; i++) {
        double expected = tensor_real(variances, i);
        if (!(expected > dead_variance && channels[i].variance > 0))
            continue;
        VECTOR_PUSH(arena, &gains, 10 * log10(channels[i].variance / expected));
        shift +=
            fmin(pow(channels[i].mean - tensor_real(means, i), 2) / expected, most_squared_shift);
    }
    if (gains.count == 0)
        return 0;
    sort_reals(gains.items, gains.count);
    return fabs(gains.items[gains.count / 2]) + 10 * log10(1 + shift / (double)gains.count);
}

double first_layer_misfit(Arena *arena, const Node *layer, const Subsample *subsamples,
                          size_t count)
{
    size_t width = 0;
    for (size_t i = 0; i < count; i++)
        width = MAX(width, subsamples[i].channel_count);
    const Channel *channels = measure_channels(arena, width, subsamples, count);
    if (!channels || !node_is(layer, "Conv"))
        return 0;
    const Node *next = value_only_user(layer->outputs[0]);
    if (node_is(next, "BatchNormalization")) {
        const Tensor *means = value_constant(node_input(next, BATCH_NORM_MEAN));
        const Tensor *variances = value_constant(node_input(next, BATCH_NORM_VARIANCE));
        if (means && variances && means->count == width && variances->count == width)
            return batch_norm_misfit(arena, channels, means, variances);
    }
    const Tensor *bias = value_constant(node_input(layer, CONV_BIAS));
    size_t drowned = 0;
    for (size_t i = 0; bias && bias->count == width && i < width; i++)
        drowned += sqrt(channels[i].variance) <
                   faintest_signal * fmin(fabs(channels[i].mean), fabs(tensor_real(bias, i)));
    return 2 * drowned > width ? drowned_misfit : 0;
}

static const Use *first_use_of_data(const Value *value)
{
    FOR_EACH_USE(use, value)
        if (!node_has_trait(use->node, OP_READS_SHAPE))
            return use;
    return NULL;
}

/* Of a number for each channel, also where the exporter left it to be reshaped. NaN otherwise. */
static double mean_of_constant(const Value *value)
{
    while (value && node_has_trait(value->producer, OP_RESHAPES | OP_CASTS))
        value = node_input(value->producer, 0);
    const Tensor *tensor = value_constant(value);
    double sum = 0;
    for (size_t i = 0; tensor && i < MIN(tensor->count, 3); i++)
        sum += tensor_real(tensor, i);
    return tensor && tensor->count <= 3 ? sum / (double)tensor->count : NAN;
}

/* Follows the input through what moves it or shifts and scales it: gain * input + offset. */
static void follow_affine(double *gain, double *offset, const Value *value)
{
    const Use *use;
    for (int step = 0; step < MOST_STEPS && value && (use = first_use_of_data(value)); step++) {
        const Node *node = use->node;
        double operand = use->index < 2 ? mean_of_constant(node_input(node, 1 - use->index)) : NAN;
        bool is_known = isfinite(operand) && operand != 0;
        if (is_known && (node_is(node, "Mul") || (node_is(node, "Div") && use->index == 0))) {
            operand = node_is(node, "Div") ? 1 / operand : operand;
            *gain *= operand;
            *offset *= operand;
        } else if (isfinite(operand) && node_is(node, "Add")) {
            *offset += operand;
        } else if (isfinite(operand) && node_is(node, "Sub") && use->index == 0) {
            *offset -= operand;
        } else if (!node_has_trait(node, OP_MOVES_DATA | OP_CASTS) && !node_is(node, "Resize")) {
            return;
        }
        value = node_output(node, 0);
    }
}

double white_expected_by_graph(const Value *input)
{
    double gain = 1, offset = 0;
    follow_affine(&gain, &offset, input);
    /* The value that becomes 0 is a middle grey, if there is one; else white becomes 1 or 255. */
    double centre = -offset / gain;
    if (offset == 0)
        return gain < 2.0 / WHITE ? WHITE : gain > WHITE / 2.0 ? 1 : 0;
    if (centre > 0.3 * WHITE && centre < 0.7 * WHITE)
        return WHITE;
    /* A small gain, as in torchvision's Inception, converts one normalization to another. */
    return centre > 0.3 && centre < 0.7 && gain >= 1 ? 1 : 0;
}
