/*
 * Which histogram tells of each channel of a value. Many values need none of their own: they follow
 * from an activation's input, or are channels that a Concat or a Split only moves.
 */
#ifndef QUANT_PLAN_SOURCE_H
#define QUANT_PLAN_SOURCE_H

#include "quant/prepared.h"

typedef struct {
    const Histogram *histogram;
    const Curve *curve; /* leads from it to the channel; NULL when it counts the channel itself */
} Origin;

typedef struct Source {
    ChannelAxis axis;
    size_t channels; /* 0 when the value was not observed */
    const Origin *origins;
    Curve after;       /* follows the value, and decides what an error costs */
    bool is_selective; /* a last Conv reads it, so a channel may answer to one class alone */
} Source;

/* Of every value, from the prepared model's statistics, in whose arena they live. */
Status sources_find(PreparedModel *prepared, Error *error);
/* Again for one value, after those that it is made from. */
void source_update(PreparedModel *prepared, const Value *value);

Source source_of(const PreparedModel *prepared, const Value *value);
/* Whether any finite value was counted. */
bool source_is_seen(const Source *source);
/* How many were, over all samples. */
double source_count(const Source *source);

#endif
