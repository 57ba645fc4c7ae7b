#include "compare/layers/growth.h"

#include <math.h>

/* Relative errors. A sound INT8 detector has inner tensors whose error is large, but not ruinous.
 */
static const double noticeable = 0.05, large = 0.3, ruinous = 0.5;
static const double doubling = 6; /* dB */

/* Beyond 1, there is nothing more to lose. */
static double error_at(double decibels)
{
    return MIN(pow(10, -decibels / 20), 1);
}

static double error_after(const LayerError *layer)
{
    return error_at(layer->passed_on);
}

static double error_before(const LayerError *layer)
{
    return error_at(layer->passed_on + layer->drop);
}

static double rise(const LayerError *layer)
{
    return error_after(layer) - error_before(layer);
}

/* A jump doubles the error and adds a noticeable share of the signal to it, or adds a large one. */
static bool is_jump(const LayerError *layer)
{
    return rise(layer) >= (layer->drop >= doubling ? noticeable : large);
}

/* An early step that is small beside a later one is not what ruins the model. */
static const LayerError *find_jump(const LayerError *layers, size_t count)
{
    double highest = 0;
    for (size_t i = 0; i < count; i++)
        if (is_jump(&layers[i]))
            highest = MAX(highest, rise(&layers[i]));
    for (size_t i = 0; i < count; i++)
        if (is_jump(&layers[i]) && rise(&layers[i]) >= highest / 2)
            return &layers[i];
    return NULL;
}

static const LayerError *cause_of(const LayerError *layers, const LayerError *layer)
{
    return layer->cause == NO_LAYER ? NULL : &layers[layer->cause];
}

/* The first of the worst layers that small steps made ruinous, and gave most of their error. */
static const LayerError *find_decay_end(const LayerError *layers, size_t count, Arena *scratch)
{
    /* What jumps added to each layer's error, along its chain of causes. */
    double *from_jumps = ARENA_ARRAY(scratch, double, count);
    const LayerError *end = NULL;
    for (size_t i = 0; from_jumps && i < count; i++) {
        const LayerError *layer = &layers[i];
        from_jumps[i] = (layer->cause == NO_LAYER ? 0 : from_jumps[layer->cause]) +
                        (is_jump(layer) ? rise(layer) : 0);
        double error = error_after(layer);
        if (!is_jump(layer) && rise(layer) > 0 && error >= ruinous && from_jumps[i] < error / 2 &&
            (!end || error > error_after(end)))
            end = layer;
    }
    return end;
}

static Decay trace_decay(const LayerError *layers, const LayerError *end)
{
    Decay decay = {.start = end, .large = end, .steepest = end, .end = end};
    for (const LayerError *layer = end; layer && error_after(layer) >= noticeable;
         layer = cause_of(layers, layer)) {
        decay.steps++;
        decay.start = layer;
        if (error_after(layer) >= large)
            decay.large = layer;
        if (rise(layer) >= rise(decay.steepest))
            decay.steepest = layer;
    }
    return decay;
}

void growth_find(LayerComparison *comparison, Arena *scratch)
{
    const LayerError *layers = comparison->layers.items;
    size_t count = comparison->layers.count;
    comparison->jump = find_jump(layers, count);
    const LayerError *end = find_decay_end(layers, count, scratch);
    comparison->decay = end ? trace_decay(layers, end) : (Decay){0};
    comparison->worst = NULL;
    for (size_t i = 0; i < count; i++)
        if (layers[i].passed_on < (comparison->worst ? comparison->worst->passed_on : INFINITY))
            comparison->worst = &layers[i];
}
