/* Heatmaps and SimCC rows, which are read by where their one peak lies and how high it is. */
#include <math.h>

#include "compare/metrics/answers.h"
#include "ir/query.h"

enum { LEAST_PLACES = 32, LEAST_PLATEAU = 4 };

/* These are shares of a peak's height above its map's mean. */
static const double summit = 0.75, foot = 0.3, rival = 0.8, least_kept_height = 0.6;
/* The greatest of n normal values lies less than sqrt(2 ln n) deviations above their mean. */
static const double beyond_noise = 1.2;
/* Of the maps that have a lone peak. Joints that are not in the picture have none. */
static const double likely_share = 0.5, sure_share = 0.8;

/* Of the area above its foot, a bell's summit has a quarter, and a mask's nearly all. */
static const double plateau_share = 0.6;

typedef struct {
    size_t axes;  /* of one map: 1 or 2 */
    double faint; /* a lower peak is not read */
} PeakReading;

typedef struct {
    const float *values;
    size_t count, width, size; /* of the maps; of a line and of all of one */
} Maps;

typedef struct {
    size_t place;
    double height;
    double radius; /* of its summit, which a user cannot tell from the peak itself */
    bool is_lone;  /* it stands out, and nothing apart from it comes near */
    bool is_mask;  /* it is flat on top, or rises from logits that say "nothing here" */
} Peak;

static Maps maps_of(const OutputRows *output, size_t axes)
{
    const Tensor *tensor = output->tensor;
    if (!tensor || tensor->rank < axes || tensor->count == 0)
        return (Maps){0};
    size_t width = (size_t)tensor->dims[tensor->rank - 1];
    size_t size = axes == 2 ? width * (size_t)tensor->dims[tensor->rank - 2] : width;
    return (Maps){output->values, tensor->count / size, width, size};
}

static double distance(const Maps *maps, size_t a, size_t b)
{
    size_t a_line = a / maps->width, b_line = b / maps->width;
    return hypot((double)(a % maps->width) - (double)(b % maps->width),
                 (double)a_line - (double)b_line);
}

/* How far the map stays at or above `level`, going straight from `place`. */
static double reach(const Maps *maps, const float *map, size_t place, double level)
{
    size_t column = place % maps->width, left = 0, right = 0, up = 0, down = 0;
    while (left < column && map[place - left - 1] >= level)
        left++;
    while (column + right + 1 < maps->width && map[place + right + 1] >= level)
        right++;
    while ((up + 1) * maps->width <= place && map[place - (up + 1) * maps->width] >= level)
        up++;
    while (place + (down + 1) * maps->width < maps->size &&
           map[place + (down + 1) * maps->width] >= level)
        down++;
    return (double)MAX(MAX(left, right), MAX(up, down));
}

static Peak find_peak(const Maps *maps, size_t index)
{
    const float *map = maps->values + index * maps->size;
    double sum = 0, squares = 0, size = (double)maps->size;
    Peak peak = {0};
    for (size_t i = 0; i < maps->size; i++) {
        sum += map[i];
        squares += (double)map[i] * map[i];
        peak.place = map[i] > map[peak.place] ? i : peak.place;
    }
    double mean = sum / size, deviation = sqrt(fmax(squares / size - mean * mean, 0));
    peak.height = map[peak.place] - mean;
    peak.radius = reach(maps, map, peak.place, mean + summit * peak.height) + 0.5;
    peak.is_lone = peak.height > beyond_noise * sqrt(2 * log(size)) * deviation;
    double apart = reach(maps, map, peak.place, mean + foot * peak.height) + 1.5;
    double on_summit = 0, above_foot = 0;
    for (size_t i = 0; peak.is_lone && i < maps->size; i++) {
        peak.is_lone =
            !(map[i] > mean + rival * peak.height) || distance(maps, i, peak.place) <= apart;
        on_summit += map[i] > mean + summit * peak.height;
        above_foot += map[i] > mean + foot * peak.height;
    }
    peak.is_mask = (on_summit >= LEAST_PLATEAU && on_summit >= plateau_share * above_foot) ||
                   (mean < -DECIDED_LOGIT && map[peak.place] > 0);
    return peak;
}

typedef struct {
    size_t maps, lone, broad, moved;
    double height;
} Survey;

static Survey survey_peaks(const SeenValues *seen, size_t axes)
{
    Survey survey = {0};
    size_t previous = 0;
    for (size_t run = 0; run < seen->runs.count; run++) {
        Maps maps = maps_of(&seen->runs.items[run], axes);
        for (size_t i = 0; i < maps.count; i++) {
            Peak peak = find_peak(&maps, i);
            survey.maps++;
            if (!peak.is_lone || (axes == 2 && peak.is_mask))
                continue;
            survey.lone++;
            survey.broad += peak.radius > 1;
            survey.moved += peak.place != previous;
            survey.height += peak.height;
            previous = peak.place;
        }
    }
    return survey;
}

static Fit recognize(Claim *claim, Arena *arena, const SeenValues *seen)
{
    size_t axes = seen->rank >= IMAGE_RANK ? 2 : 1;
    bool may_hold_peaks = seen->evidence->sees_images &&
                          (seen->rank == 3 || seen->rank == IMAGE_RANK) &&
                          maps_of(seen->runs.items, axes).size >= LEAST_PLACES;
    if (!seen->is_float || seen->rank == 0 || !(may_hold_peaks || seen->is_forced))
        return FIT_NONE;
    Survey survey = survey_peaks(seen, axes);
    PeakReading reading = {axes, foot * survey.height / (double)MAX(survey.lone, 1)};
    claim->detail = arena_copy(arena, &reading, 1, sizeof reading);
    claim->description = "heatmaps";
    if (seen->is_forced)
        return FIT_SURE;
    /* Neighbouring classes have nothing in common, and neighbouring places do. */
    const Node *layer = seen_last_layer(seen);
    bool is_spatial = axes == 2 || node_is(layer, "Conv") || 2 * survey.broad > survey.lone;
    double share = (double)survey.lone / (double)MAX(survey.maps, 1);
    if (!is_spatial || share < likely_share || 8 * survey.moved < survey.lone)
        return FIT_NONE;
    return share >= sure_share && 2 * survey.broad > survey.lone ? FIT_SURE : FIT_LIKELY;
}

static void claim(Claiming *claiming)
{
    claim_each_output(claiming, &metric_peaks, recognize);
}

static const void *keep(Arena *arena, const Claim *claim, const Reading *reference,
                        const ReferenceOutputs *outputs)
{
    (void)outputs;
    Maps maps =
        maps_of(claimed_output(claim, reference), ((const PeakReading *)claim->detail)->axes);
    Peak *peaks = ARENA_ARRAY(arena, Peak, maps.count);
    for (size_t i = 0; peaks && i < maps.count; i++)
        peaks[i] = find_peak(&maps, i);
    return peaks;
}

static const void *compare(Arena *arena, const Claim *claim, const void *kept, SamplePair *pair)
{
    const PeakReading *reading = claim->detail;
    const Peak *expected = kept;
    OutputRows actual = comparable_output(claim, pair);
    Maps wanted = maps_of(&pair->expected->excerpts[claim->outputs.items[0]].kept, reading->axes);
    Maps maps = maps_of(&actual, reading->axes);
    Agreement result = {0};
    for (size_t i = 0; i < wanted.count; i++) {
        bool is_faint = expected[i].height < reading->faint;
        if (!expected[i].is_lone && !is_faint)
            continue;
        Peak peak = i < maps.count ? find_peak(&maps, i) : (Peak){0};
        /* A joint that is not in the picture counts once the candidate invents it. */
        if (is_faint && !(peak.is_lone && least_kept_height * peak.height > reading->faint))
            continue;
        result.answers++;
        result.right += peak.height >= least_kept_height * expected[i].height &&
                        expected[i].height >= least_kept_height * peak.height &&
                        distance(&wanted, peak.place, expected[i].place) <= expected[i].radius;
    }
    return arena_copy(arena, &result, 1, sizeof result);
}

const Metric metric_peaks = {
    .name = "peaks",
    .kind = "tensors",
    .meaning = "the share of peaks that keep their place and height",
    .lack = "shows no peak",
    .claim = claim,
    .keep = keep,
    .compare = compare,
    .total = agreement_total,
};
