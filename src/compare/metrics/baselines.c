#include "compare/metrics/baselines.h"

#include <math.h>

#include "analysis/values/extremes.h"
#include "compare/metrics/answers.h"

enum {
    MOST_MAP_CHANNELS = 8, /* such as x, y and z, or colours and alpha */
    MOST_COLUMNS = 2048,
    MOST_QUANTITIES = 32, /* more channels than these are features, none of which matters alone */
    MOST_MEASURES = 4,    /* more may be the logits of classes, which a bias rules */
    LEAST_VALUES = 8,     /* of a channel, to know how much it varies */
};

/* Of the squared values. What lies nearer to a baseline than 3% is that baseline. */
static const double least_work = 1e-3;
/* But a place on a map, or a year, is read for far less than that. */
static const double least_measured_work = 1e-8;
/* Of the largest squares: a channel with a tenth of that size and variation has a unit of its own.
 */
static const double other_unit = 0.01;

typedef struct {
    int axis;
    bool are_quantities; /* a learned layer gives a few numbers, each of which is read */
} Channels;

typedef struct {
    double count, sum, squares; /* of the expected values */
    double noise;
} ChannelSum;

typedef struct {
    VECTOR(ChannelSum) channels;
    double change; /* the squared distance from an input of the same shape; 0 without one */
    bool are_quantities;
} BaselineSums;

/* From the end; 0 for a single channel. */
static int channel_axis(const SeenValues *seen)
{
    int found = seen_vector_axis(seen);
    if (found)
        return seen_size(seen, found) <= MOST_COLUMNS ? found : 0;
    for (int axis = 1 - (int)seen->rank; axis < 0; axis++) {
        size_t size = seen_size(seen, axis);
        if (size > 1 && size <= MOST_MAP_CHANNELS && (!found || size < seen_size(seen, found)))
            found = axis;
    }
    return found;
}

const void *baselines_find(Claiming *claiming, size_t output)
{
    SeenValues seen;
    if (!seen_gather(&seen, claiming->evidence, output) || !seen.is_float)
        return NULL;
    Channels channels = {.axis = channel_axis(&seen)};
    channels.are_quantities = seen_vector_axis(&seen) && channels.axis != 0 &&
                              seen_size(&seen, channels.axis) <= MOST_QUANTITIES &&
                              seen_last_layer(&seen);
    return arena_copy(claiming->arena, &channels, 1, sizeof channels);
}

static const float *input_like(const SamplePair *pair, const Tensor *output)
{
    for (size_t i = 0; i < pair->inputs->count; i++) {
        const Tensor *input = pair->inputs->items[i].tensor;
        if (element_is_float(input->type) && tensor_same_shape(input, output))
            return tensor_floats(pair->scratch, input);
    }
    return NULL;
}

const void *baselines_compare(Arena *arena, const Claim *claim, const void *kept, SamplePair *pair)
{
    (void)kept;
    const Channels *channels = claim->detail;
    OutputRows actual = comparable_output(claim, pair);
    if (!channels || !actual.tensor)
        return NULL;
    const Excerpt *expected = &pair->expected->excerpts[claim->outputs.items[0]];
    const float *input = input_like(pair, actual.tensor);
    Fold fold = rows_along(&actual, channels->axis).fold;
    BaselineSums sums = {
        .channels = {ARENA_ARRAY(arena, ChannelSum, fold.fields), fold.fields, fold.fields},
        .are_quantities = channels->are_quantities};
    size_t rows = MIN(expected->rows, MOST_KEPT_ELEMENTS);
    for (size_t i = 0; sums.channels.items && i < rows; i++) {
        size_t row = spread_index(i, rows, expected->rows), place = excerpt_row(expected, row);
        for (size_t field = 0; field < actual.fold.fields; field++) {
            size_t index = rows_index(&actual, place, field);
            double want = rows_at(&expected->kept, row, field), miss = actual.values[index] - want;
            if (!isfinite(miss) || fabs(want) >= MILDEST_MASK)
                continue;
            ChannelSum *sum = &sums.channels.items[index / fold.inner % fold.fields];
            *sum = (ChannelSum){sum->count + 1, sum->sum + want, sum->squares + want * want,
                                sum->noise + miss * miss};
            sums.change += input ? (want - input[index]) * (want - input[index]) : 0;
        }
    }
    return arena_copy(arena, &sums, 1, sizeof sums);
}

/* Samples with another number of channels than the first are left to the plain error. */
static BaselineSums merge(Arena *scratch, const Compared *samples, size_t count)
{
    BaselineSums all = {0};
    for (size_t i = 0; i < count; i++) {
        const BaselineSums *sample = samples[i].result;
        if (sample && !all.channels.items) {
            all.channels.items = ARENA_ARRAY(scratch, ChannelSum, sample->channels.count);
            all.channels.count = all.channels.items ? sample->channels.count : 0;
        }
        if (!sample || sample->channels.count != all.channels.count)
            continue;
        all.change += sample->change;
        all.are_quantities = sample->are_quantities;
        for (size_t k = 0; k < all.channels.count; k++) {
            ChannelSum *sum = &all.channels.items[k], part = sample->channels.items[k];
            *sum = (ChannelSum){sum->count + part.count, sum->sum + part.sum,
                                sum->squares + part.squares, sum->noise + part.noise};
        }
    }
    return all;
}

static double loss_beside(double baseline, const ChannelSum *sum, double least)
{
    return baseline > least * sum->squares ? sum->noise / baseline : 0;
}

static double channel_variation(const ChannelSum *sum)
{
    return sum->count < LEAST_VALUES ? 0 : sum->squares - sum->sum * sum->sum / sum->count;
}

/* Large channels would drown out the error of a small one. */
static double worst_small_channel(const BaselineSums *sums, double least)
{
    const ChannelSum *first = sums->channels.items;
    double largest = 0, widest = 0, worst = 0;
    for (size_t k = 0; k < sums->channels.count; k++) {
        largest = fmax(largest, first[k].squares);
        widest = fmax(widest, channel_variation(&first[k]));
    }
    for (size_t k = 0; sums->are_quantities && k < sums->channels.count; k++)
        if (first[k].squares < other_unit * largest &&
            channel_variation(&first[k]) < other_unit * widest)
            worst = fmax(worst, loss_beside(channel_variation(&first[k]), &first[k], least));
    return worst;
}

double baselines_loss(Arena *scratch, const Compared *samples, size_t count)
{
    BaselineSums sums = merge(scratch, samples, count);
    ChannelSum all = {0};
    double variation = 0;
    for (size_t k = 0; k < sums.channels.count; k++) {
        const ChannelSum *sum = &sums.channels.items[k];
        all.squares += sum->squares;
        all.noise += sum->noise;
        variation += channel_variation(sum);
    }
    double least = sums.are_quantities && sums.channels.count <= MOST_MEASURES ? least_measured_work
                                                                               : least_work;
    return fmax(
        fmax(loss_beside(variation, &all, least), loss_beside(sums.change, &all, least_work)),
        worst_small_channel(&sums, least));
}
