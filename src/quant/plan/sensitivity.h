/*
 * How much noise in each channel harms the model, from the weights and the statistics alone.
 *
 * Independent errors add their variances, so a channel's sensitivity is that of the rows which read
 * it, times the squares of the weights between them. Each layer's errors are taken to matter alike,
 * against its own signal: carried back through many layers, that sum would be a worse guide.
 */
#ifndef QUANT_PLAN_SENSITIVITY_H
#define QUANT_PLAN_SENSITIVITY_H

#include "quant/plan/channel_groups.h"

/* By value id and channel, where there are channel groups. Incomplete if the arena fails. */
typedef struct {
    double **of_values;
    double **of_rows; /* by the id of a layer that reads such a value, and its row */
} Sensitivities;

Sensitivities sensitivities_find(Arena *arena, const Recipe *recipe, const ChannelGroups *groups);

#endif
