/* A class for each place, or masks that are read by a threshold: the overlap of each class. */
#include <math.h>

#include "compare/metrics/answers.h"

enum {
    MOST_CLASSES = 256,
    MOST_LABEL_VALUES = 64, /* integers with more are a picture or a measure */
    MOST_PICTURE_CHANNELS = 4,
    LEAST_PLACES = 16, /* of a class that counts by itself */
};

/* Of the usual lead of the top score. Every border between two classes has such places. */
static const double tie_share = 0.1;
static const double confident = 0.6, coherent = 0.8, most_undecided = 0.3;
/* A class whose overlap is below this pulls the score down by itself, however many are sound. */
static const double lost_overlap = 0.6;
/* Of all places: from here on a class counts even if one sample alone shows it. */
static const double large_share = 0.01;

typedef struct {
    ClassAxis classes;
    bool are_masks;        /* each channel is a class, whose places lie above the threshold */
    double threshold, tie; /* a value so near it is right on either side */
} MapReading;

typedef struct {
    int16_t top, tied;
} Place;

typedef struct {
    size_t count, all;
    Place *items;
} Places;

/* Places of one class. */
typedef struct {
    int32_t class_index;
    uint32_t expected, actual, shared;
} Overlap;

typedef VECTOR(Overlap) OverlapList;

static size_t count_labels(const SeenValues *seen)
{
    bool is_seen[MOST_CLASSES] = {0};
    size_t count = 0;
    for (size_t at = 0; at < seen->runs.count; at++) {
        const OutputRows *run = &seen->runs.items[at];
        for (size_t i = 0; i < run->tensor->count; i++) {
            count += !is_seen[(size_t)run->values[i]];
            is_seen[(size_t)run->values[i]] = true;
        }
    }
    return count;
}

static bool holds_labels(const SeenValues *seen)
{
    if (seen->least < 0 || seen->greatest >= MOST_CLASSES)
        return false;
    return seen_is_made_by(seen, "ArgMax") ||
           (!seen->is_float && (seen->is_forced || count_labels(seen) <= MOST_LABEL_VALUES));
}

static Fit recognize_scores(MapReading *reading, const SeenValues *seen, int axis,
                            bool may_be_logits)
{
    size_t classes = seen_size(seen, axis);
    if (classes < 2 || classes > MOST_CLASSES)
        return FIT_NONE;
    ScoreProfile profile = seen_profile(seen, axis);
    *reading = (MapReading){.classes = {axis, .tie = tie_share * profile.lead}};
    if (profile.is_distribution)
        return profile.confidence < confident ? FIT_NONE
               : profile.commonest_share < 1  ? FIT_SURE
                                              : FIT_LIKELY;
    bool may_be_picture = classes <= MOST_PICTURE_CHANNELS && seen->least >= -seen->greatest / 10;
    if (!may_be_logits || may_be_picture || profile.lead < DECIDED_LOGIT ||
        profile.coherence < coherent || profile.commonest_share == 1)
        return FIT_NONE;
    return classes > MOST_PICTURE_CHANNELS && profile.lead >= 2 * DECIDED_LOGIT ? FIT_SURE
                                                                                : FIT_LIKELY;
}

/* Values that all hover below the threshold are no masks; values far below it are empty ones. */
static Fit recognize_masks(MapReading *reading, const SeenValues *seen)
{
    bool is_probability = seen->least >= 0 && seen->greatest <= 1;
    double middle = is_probability ? 0.5 : 0, sure = is_probability ? 0.4 : DECIDED_LOGIT;
    *reading = (MapReading){.are_masks = true, .threshold = middle, .tie = sure / 8};
    bool is_map = seen->rank >= 3 && !seen_vector_axis(seen);
    bool is_found = seen->greatest > middle, is_empty = seen->greatest < middle - sure;
    if (seen_share_between(seen, middle - sure, middle + sure) > most_undecided ||
        !(is_found || (is_map && is_empty)))
        return FIT_NONE;
    if (is_probability &&
        (seen_is_made_by(seen, "Sigmoid") || seen_is_made_by(seen, "HardSigmoid")))
        return is_empty || seen->greatest > middle + sure ? FIT_SURE : FIT_LIKELY;
    if (is_probability && seen->least < middle - sure && seen->greatest > middle + sure)
        return FIT_LIKELY;
    bool is_logits =
        is_map && seen->evidence->sees_images && seen->mean < -sure && seen_last_layer(seen);
    return is_logits || seen_has_many_labels(seen) ? FIT_LIKELY : FIT_NONE;
}

static Fit recognize_floats(MapReading *reading, const SeenValues *seen)
{
    int first = 1 - (int)seen->rank;
    bool has_planes = seen->rank >= IMAGE_RANK && !seen_vector_axis(seen);
    int axis = has_planes && seen_size(seen, -1) < seen_size(seen, first) &&
                       seen_size(seen, -1) < seen_size(seen, -2)
                   ? -1
                   : first;
    Fit fit = has_planes
                  ? recognize_scores(reading, seen, axis, seen->is_forced || seen_last_layer(seen))
                  : FIT_NONE;
    if (fit != FIT_NONE || (seen->is_forced && reading->classes.axis != 0))
        return seen->is_forced ? FIT_SURE : fit;
    fit = recognize_masks(reading, seen);
    reading->classes.axis = has_planes ? axis : 0;
    return seen->is_forced ? FIT_SURE : fit;
}

static Fit recognize(Claim *claim, Arena *arena, const SeenValues *seen)
{
    MapReading reading = {0};
    Fit fit = FIT_NONE;
    if (holds_labels(seen))
        fit = seen->rank >= 3 || seen->is_forced ? FIT_SURE : FIT_NONE;
    else if (seen->is_float)
        fit = recognize_floats(&reading, seen);
    claim->detail = arena_copy(arena, &reading, 1, sizeof reading);
    claim->description = reading.are_masks ? "scores read by a threshold" : "class map";
    return fit;
}

static void claim(Claiming *claiming)
{
    claim_each_output(claiming, &metric_class_map, recognize);
}

static int16_t small_class(int32_t class_index)
{
    return (int16_t)(class_index < 0 ? NO_CLASS : MIN(class_index, MOST_CLASSES - 1));
}

/* For masks, `index` is that of an element; otherwise that of a row. */
static Place read_place(const MapReading *reading, const OutputRows *scores, size_t index)
{
    if (!reading->are_masks) {
        TopClass answer = answer_at(scores, reading->classes, index);
        return (Place){small_class(answer.top), small_class(answer.tied)};
    }
    int16_t channel = small_class((int32_t)(index / scores->fold.inner % scores->fold.fields));
    double excess = scores->values[index] - reading->threshold;
    if (fabs(excess) <= reading->tie)
        return (Place){NO_CLASS, channel};
    return (Place){small_class(excess > 0 ? channel : NO_CLASS), NO_CLASS};
}

static const void *keep(Arena *arena, const Claim *claim, const Reading *reference,
                        const ReferenceOutputs *outputs)
{
    (void)outputs;
    const MapReading *reading = claim->detail;
    OutputRows scores = rows_along(claimed_output(claim, reference), reading->classes.axis);
    Places places = {0};
    if (scores.tensor && scores.tensor->count > 0)
        places.all = reading->are_masks ? scores.tensor->count : rows_count(&scores);
    places.count = MIN(places.all, MOST_KEPT_ELEMENTS);
    places.items = ARENA_ARRAY(arena, Place, places.count);
    for (size_t i = 0; places.items && i < places.count; i++)
        places.items[i] = read_place(reading, &scores, spread_index(i, places.count, places.all));
    return arena_copy(arena, &places, 1, sizeof places);
}

static const void *compare(Arena *arena, const Claim *claim, const void *kept, SamplePair *pair)
{
    const Places *expected = kept;
    MapReading exact = *(const MapReading *)claim->detail;
    exact.tie = exact.classes.tie = 0;
    OutputRows actual = comparable_output(claim, pair),
               scores = rows_along(&actual, exact.classes.axis);
    Overlap overlaps[MOST_CLASSES] = {0};
    for (size_t i = 0; i < expected->count; i++) {
        int16_t want = expected->items[i].top, got = NO_CLASS;
        if (scores.tensor)
            got = read_place(&exact, &scores, spread_index(i, expected->count, expected->all)).top;
        if (got != NO_CLASS && got == expected->items[i].tied)
            got = want;
        if (want != NO_CLASS) {
            overlaps[want].expected++;
            overlaps[want].shared += got == want;
        }
        if (got != NO_CLASS)
            overlaps[got].actual++;
    }
    OverlapList result = {0};
    for (int32_t k = 0; k < MOST_CLASSES; k++) {
        overlaps[k].class_index = k;
        if (overlaps[k].expected + overlaps[k].actual > 0)
            VECTOR_PUSH(arena, &result, overlaps[k]);
    }
    return arena_copy(arena, &result, 1, sizeof result);
}

typedef struct {
    double shared, joint;
    size_t samples;
} ClassSum;

static Total total(Arena *scratch, const Claim *claim, const Compared *samples, size_t count)
{
    (void)scratch;
    ClassSum classes[MOST_CLASSES] = {0}, all = {0};
    size_t evidence = 0;
    for (size_t i = 0; i < count; i++) {
        const OverlapList *result = samples[i].result;
        for (size_t at = 0; at < result->count; at++) {
            const Overlap *part = &result->items[at];
            double joint = part->expected + part->actual - part->shared;
            ClassSum *sum = &classes[part->class_index];
            *sum = (ClassSum){sum->shared + part->shared, sum->joint + joint,
                              sum->samples + (joint >= LEAST_PLACES / 4.0)};
            all.shared += part->shared;
            all.joint += joint;
            evidence += part->expected;
        }
    }
    if (evidence == 0)
        return (Total){0};
    /* A speck of a class comes and goes at the least change, so it counts only in the whole. */
    double value = all.shared / all.joint, sum = 0, counted = 0;
    for (const ClassSum *one = classes; one < classes + MOST_CLASSES; one++) {
        if (one->joint < LEAST_PLACES || (one->samples < 3 && one->joint < large_share * all.joint))
            continue;
        value = fmin(value, one->shared / one->joint / lost_overlap);
        sum += one->shared / one->joint;
        counted++;
    }
    value = counted > 0 ? fmin(value, sum / counted) : value;
    return (Total){
        .value = value, .loss = counted_loss(claim, samples, count, value), .evidence = evidence};
}

const Metric metric_class_map = {
    .name = "class-map",
    .kind = "tensors",
    .meaning = "the overlap of each class with the original's",
    .lack = "marks nothing",
    .claim = claim,
    .keep = keep,
    .compare = compare,
    .total = total,
};
