#include "compare/metrics/census.h"

#include <math.h>

/* No user tells scores this close apart, or minds what crosses the threshold by so little. */
static const double tolerance = 0.05;
/* A class counts half when its scores add up to this: a rare one is partly chance. */
static const double half_weight = 5;

static double presence(double score, double threshold)
{
    return score * fmin(fmax((score - threshold + tolerance) / (2 * tolerance), 0), 1);
}

/* The classes stay in order. */
static void add_to_class(Census *census, Arena *arena, ClassCensus part)
{
    size_t low = 0, high = census->classes.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (census->classes.items[middle].class_index < part.class_index)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < census->classes.count && census->classes.items[low].class_index == part.class_index) {
        census->classes.items[low].expected += part.expected;
        census->classes.items[low].actual += part.actual;
        census->classes.items[low].shared += part.shared;
        return;
    }
    size_t count = census->classes.count;
    VECTOR_PUSH(arena, &census->classes, part);
    if (census->classes.count == count)
        return;
    for (size_t i = count; i > low; i--)
        census->classes.items[i] = census->classes.items[i - 1];
    census->classes.items[low] = part;
}

void census_add(Census *census, Arena *arena, ObjectScores object, double threshold)
{
    double score = isfinite(object.actual) ? object.actual : 0;
    double forgiven = fmin(fmax(object.expected - score, -tolerance), tolerance);
    double expected = presence(object.expected, threshold);
    double actual = presence(
        fabs(object.expected - score) <= tolerance ? object.expected : score + forgiven, threshold);
    census->objects += object.expected >= threshold;
    if (expected + actual > 0)
        add_to_class(census, arena,
                     (ClassCensus){object.class_index, expected, actual,
                                   object.credit * fmin(expected, actual)});
}

void census_merge(Census *sum, Arena *arena, const Census *part)
{
    sum->objects += part->objects;
    for (size_t i = 0; i < part->classes.count; i++)
        add_to_class(sum, arena, part->classes.items[i]);
}

double census_agreement(const Census *census)
{
    double shared = 0, all = 0;
    for (size_t i = 0; i < census->classes.count; i++) {
        const ClassCensus *one = &census->classes.items[i];
        double larger = fmax(one->expected, one->actual);
        /* By the reference alone, or a flood in one class would count as little as a loss. */
        shared += one->shared / (one->expected + half_weight);
        all += larger / (one->expected + half_weight);
    }
    return all > 0 ? shared / all : 0;
}
