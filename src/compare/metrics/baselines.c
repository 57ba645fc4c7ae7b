#include "compare/metrics/baselines.h"

#include <math.h>

#include "analysis/flow/quantized.h"
#include "analysis/values/extremes.h"
#include "compare/metrics/answers.h"
#include "compare/metrics/mean_output.h"

enum {
    MOST_MAP_CHANNELS = 8, /* such as x, y and z, or colours and alpha */
    MOST_COLUMNS = 2048,
    MOST_QUANTITIES = 32, /* more channels than these are features, none of which matters alone */
    MOST_MEASURES = 4,    /* more may be the logits of classes, which a bias rules */
    LEAST_VALUES = 8,     /* of a channel, to know how much it varies */
    MOST_STEPS = 4,
};

/* Of the squared values. What lies nearer to a baseline than 3% may just be that baseline. */
static const double least_work = 1e-3;
/* But a place on a map, or a year, is read for far less than that. */
static const double least_measured_work = 1e-8;
/* Of the largest squares: a channel with a tenth of that size and variation has a unit of its own.
 */
static const double other_unit = 0.01;
/* Of its values: a channel with so many zeros is idle. */
static const double idle_share = 0.9;
/* Of their contrast: pictures that differ less are one scene, whose outputs are rightly alike. */
static const double still_scene = 0.25;

typedef struct {
    int axis;
    bool are_quantities; /* a learned layer gives a few channels, each of which is read */
    bool are_measures;   /* and they are a few numbers */
} Channels;

typedef struct {
    double count, zeros, sum, squares; /* of the expected values */
    double noise;
} ChannelSum;

typedef struct {
    VECTOR(ChannelSum) channels;
    double change; /* the squared distance from an input of the same shape; 0 without one */
    WatchedElements output, picture;
} BaselineSums;

/* Also behind a change of unit, and a Relu. Whatever else follows one may squash a channel flat. */
static const Node *layer_of_quantities(SeenValues seen)
{
    static const char *const unit_changes[] = {"Add", "Sub", "Mul", "Div"};
    for (size_t step = 0; step < MOST_STEPS && !seen_last_layer(&seen); step++) {
        const Node *node = seen_maker(&seen);
        const Value *operand = seen_is_made_by(&seen, "Relu") ? node_operand(node, 0) : NULL;
        for (size_t i = 0; i < COUNT_OF(unit_changes); i++)
            for (size_t k = 0; k < 2 && seen_is_made_by(&seen, unit_changes[i]); k++)
                if (value_is_constant(seen.evidence, node_operand(node, 1 - k)))
                    operand = node_operand(node, k);
        if (!operand)
            return NULL;
        seen.value = operand;
    }
    return seen_last_layer(&seen);
}

/* The axis that is as long as the layer has outputs, or 0. */
static int axis_of_layer(const SeenValues *seen, const Node *layer)
{
    const Fact *fact = fact_of(seen->evidence->tracer->facts, layer->outputs[0]);
    bool is_dense = same_string(node_float_op(layer), "MatMul");
    int64_t width;
    if (!fact->has_rank || fact->rank < 2 ||
        !expr_number(&width, fact->dims[is_dense ? fact->rank - 1 : 1]) || width < 2 ||
        width > MOST_QUANTITIES)
        return 0;
    for (int step = 1; step < (int)seen->rank; step++) {
        int axis = is_dense ? -step : step - (int)seen->rank;
        if (seen_size(seen, axis) == (size_t)width)
            return axis;
    }
    return 0;
}

/* From the end; 0 for a single channel. */
static int channel_axis(const SeenValues *seen, const Node *layer)
{
    int found = seen_vector_axis(seen);
    if (found)
        return seen_size(seen, found) <= MOST_COLUMNS ? found : 0;
    found = layer ? axis_of_layer(seen, layer) : 0;
    if (found)
        return found;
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
    const Node *layer = layer_of_quantities(seen);
    Channels channels = {.axis = channel_axis(&seen, layer)};
    channels.are_quantities =
        layer && channels.axis != 0 && seen_size(&seen, channels.axis) <= MOST_QUANTITIES;
    channels.are_measures = channels.are_quantities && seen_vector_axis(&seen) &&
                            seen_size(&seen, channels.axis) <= MOST_MEASURES;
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

static WatchedElements watch_picture(Arena *arena, const SamplePair *pair)
{
    OutputRows pixels =
        rows_of(pair->scratch, pair->pictures ? pair->inputs->items[0].tensor : NULL, 0);
    Excerpt all = excerpt_whole(&pixels);
    return pixels.tensor ? elements_watch(arena, &all, &pixels) : (WatchedElements){0};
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
        .output = elements_watch(arena, expected, &actual),
        .picture = watch_picture(arena, pair)};
    size_t rows = MIN(expected->rows, MOST_KEPT_ELEMENTS);
    for (size_t i = 0; sums.channels.items && i < rows; i++) {
        size_t row = spread_index(i, rows, expected->rows), place = excerpt_row(expected, row);
        for (size_t field = 0; field < actual.fold.fields; field++) {
            size_t index = rows_index(&actual, place, field);
            double want = rows_at(&expected->kept, row, field), miss = actual.values[index] - want;
            if (!isfinite(miss) || fabs(want) >= MILDEST_MASK)
                continue;
            ChannelSum *sum = &sums.channels.items[index / fold.inner % fold.fields];
            *sum = (ChannelSum){sum->count + 1, sum->zeros + (want == 0), sum->sum + want,
                                sum->squares + want * want, sum->noise + miss * miss};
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
        for (size_t k = 0; k < all.channels.count; k++) {
            ChannelSum *sum = &all.channels.items[k], part = sample->channels.items[k];
            *sum =
                (ChannelSum){sum->count + part.count, sum->zeros + part.zeros, sum->sum + part.sum,
                             sum->squares + part.squares, sum->noise + part.noise};
        }
    }
    return all;
}

static double loss_beside(double baseline, const ChannelSum *sum, double least)
{
    return baseline > least * sum->squares ? sum->noise / baseline : 0;
}

/* Where so little variation may be of no interest, only the loss of much of it counts. */
static double lenient(double loss)
{
    return fmin(loss * loss, loss);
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
    for (size_t k = 0; k < sums->channels.count; k++) {
        const ChannelSum *sum = &first[k];
        double variation = channel_variation(sum);
        if (variation >= other_unit * widest || sum->zeros > idle_share * sum->count)
            continue;
        if (sum->squares < other_unit * largest)
            worst = fmax(worst, loss_beside(variation, sum, least));
        worst = fmax(worst, lenient(loss_beside(variation, sum, least_measured_work)));
    }
    return worst;
}

static double loss_beside_mean_output(const Compared *samples, size_t count)
{
    MeanOutput mean = {0}, scene = {0};
    for (size_t i = 0; i < count; i++) {
        const BaselineSums *sample = samples[i].result;
        if (sample) {
            mean_output_add(&mean, &sample->output);
            mean_output_add(&scene, &sample->picture);
        }
    }
    if (mean_output_error(&scene) < still_scene * mean_output_contrast(&scene))
        return 0;
    ChannelSum all = {.squares = mean.squares, .noise = mean.noise};
    return lenient(loss_beside(mean_output_error(&mean), &all, least_measured_work));
}

double baselines_loss(Arena *scratch, const Claim *claim, const Compared *samples, size_t count)
{
    const Channels *channels = claim->detail;
    if (!channels)
        return 0;
    BaselineSums sums = merge(scratch, samples, count);
    ChannelSum all = {0};
    double variation = 0;
    for (size_t k = 0; k < sums.channels.count; k++) {
        const ChannelSum *sum = &sums.channels.items[k];
        all.squares += sum->squares;
        all.noise += sum->noise;
        variation += channel_variation(sum);
    }
    double least = channels->are_measures ? least_measured_work : least_work;
    double loss =
        fmax(loss_beside(variation, &all, least), loss_beside(sums.change, &all, least_work));
    loss = fmax(loss, loss_beside_mean_output(samples, count));
    return channels->are_quantities ? fmax(loss, worst_small_channel(&sums, least)) : loss;
}
