#include "compare/precision.h"

#include <stdlib.h>

/* Overlaps from 0.5 to 0.95, and recalls from 0 to 1. */
enum { THRESHOLDS = 10, RECALL_STEPS = 100 };
static const double first_threshold = 0.5, threshold_step = 0.05, recall_step = 0.01;

/* At each threshold, claims the unclaimed object that it overlaps most. */
static uint16_t claim(uint16_t *claimed, const DetectionList *truth, const Detection *detection)
{
    double best[THRESHOLDS];
    size_t choice[THRESHOLDS];
    uint16_t hits = 0;
    for (size_t t = 0; t < THRESHOLDS; t++)
        best[t] = first_threshold + (double)t * threshold_step;
    for (size_t i = 0; i < truth->count; i++) {
        if (truth->items[i].class_index != detection->class_index)
            continue;
        double overlap = box_overlap(&truth->items[i].box, &detection->box);
        for (size_t t = 0; t < THRESHOLDS; t++) {
            if (overlap >= best[t] && !(claimed[i] >> t & 1)) {
                best[t] = overlap;
                choice[t] = i;
                hits |= 1U << t;
            }
        }
    }
    for (size_t t = 0; t < THRESHOLDS; t++)
        if (hits >> t & 1)
            claimed[choice[t]] |= 1U << t;
    return hits;
}

void matches_add(MatchList *matches, Arena *arena, const DetectionList *truth,
                 const DetectionList *found)
{
    uint16_t *claimed = ARENA_ARRAY(arena, uint16_t, truth->count);
    if (!claimed)
        return;
    for (size_t i = 0; i < truth->count; i++)
        VECTOR_PUSH(arena, matches, (Match){truth->items[i].class_index, .is_truth = true});
    for (size_t i = 0; i < found->count; i++) {
        const Detection *detection = &found->items[i];
        VECTOR_PUSH(arena, matches,
                    (Match){detection->class_index, .hits = claim(claimed, truth, detection),
                            .score = detection->score});
    }
}

static int compare_matches(const void *left, const void *right)
{
    const Match *a = left, *b = right;
    if (a->class_index != b->class_index)
        return a->class_index < b->class_index ? -1 : 1;
    if (a->is_truth != b->is_truth)
        return a->is_truth ? -1 : 1;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* The mean, over the recalls, of the best precision at that recall or a higher one. */
static double average_precision(const Match *found, size_t count, size_t objects, size_t threshold)
{
    double best[RECALL_STEPS + 1] = {0};
    size_t hits = 0, step = 0;
    for (size_t i = 0; i < count; i++) {
        hits += found[i].hits >> threshold & 1;
        while (step < RECALL_STEPS &&
               (double)(step + 1) * recall_step <= (double)hits / (double)objects)
            step++;
        best[step] = MAX(best[step], (double)hits / (double)(i + 1));
    }
    double sum = 0, envelope = 0;
    for (size_t i = RECALL_STEPS + 1; i-- > 0;) {
        envelope = MAX(envelope, best[i]);
        sum += envelope;
    }
    return sum / (RECALL_STEPS + 1);
}

Precision matches_precision(MatchList *matches)
{
    Match *items = matches->items;
    for (size_t i = 0; i < matches->count; i++)
        items[i].order = i;
    if (matches->count > 1)
        qsort(items, matches->count, sizeof *items, compare_matches);
    Precision sum = {0};
    size_t classes = 0;
    for (size_t first = 0, end = 0; first < matches->count; first = end) {
        size_t objects = 0;
        for (; end < matches->count && items[end].class_index == items[first].class_index; end++)
            objects += items[end].is_truth;
        classes += objects > 0;
        for (size_t t = 0; objects > 0 && t < THRESHOLDS; t++) {
            double average =
                average_precision(items + first + objects, end - first - objects, objects, t);
            sum.map50 += t == 0 ? average : 0;
            sum.map50_95 += average;
        }
    }
    if (classes == 0)
        return sum;
    return (Precision){sum.map50 / (double)classes, sum.map50_95 / (double)(classes * THRESHOLDS)};
}
