#include "quant/plan/source.h"

#include "infer/operands.h"
#include "ir/attribute.h"

static Origin *new_origins(PreparedModel *prepared, size_t channels)
{
    return ARENA_ARRAY(&prepared->statistics.arena, Origin, channels);
}

static Source counted(PreparedModel *prepared, const TensorStatistics *tensor)
{
    Origin *origins = new_origins(prepared, tensor->channels);
    for (size_t i = 0; origins && i < tensor->channels; i++)
        origins[i].histogram = &tensor->histograms[i];
    return (Source){tensor->axis, tensor->channels, .origins = origins};
}

static Source activated(PreparedModel *prepared, const Activation *activation)
{
    Source input = source_of(prepared, activation->input);
    for (size_t i = 0; i < input.channels; i++)
        if (input.origins[i].curve || activation->curve.axis)
            return (Source){0};
    Origin *origins = new_origins(prepared, input.channels);
    for (size_t i = 0; origins && i < input.channels; i++)
        origins[i] = (Origin){input.origins[i].histogram, &activation->curve};
    return (Source){input.axis, input.channels, .origins = origins};
}

/* An outer value is not counted as often as a subgraph runs. */
static bool moves_observed_channels(const PreparedModel *prepared, const Node *node, size_t inputs)
{
    size_t axis;
    for (size_t i = 0; i < inputs; i++)
        if (source_of(prepared, node->inputs[i]).axis != AXIS_SECOND ||
            node->inputs[i]->graph != node->graph)
            return false;
    return fact_axis(&axis, fact_of(prepared->facts, node_input(node, 0)),
                     node_int(node, "axis", 0)) &&
           axis == 1;
}

static Source joined(PreparedModel *prepared, const Node *concat)
{
    size_t channels = 0;
    for (size_t i = 0; i < concat->input_count; i++)
        channels += source_of(prepared, concat->inputs[i]).channels;
    Origin *origins = channels <= MOST_CHANNELS_APART ? new_origins(prepared, channels) : NULL;
    for (size_t i = 0, filled = 0; origins && i < concat->input_count; i++) {
        Source part = source_of(prepared, concat->inputs[i]);
        for (size_t k = 0; k < part.channels; k++)
            origins[filled++] = part.origins[k];
    }
    return (Source){AXIS_SECOND, channels, .origins = origins};
}

static Source parted(const PreparedModel *prepared, const Value *value)
{
    const Node *split = value->producer;
    Source whole = source_of(prepared, split->inputs[0]);
    size_t first = 0;
    int64_t channels = 0;
    for (size_t i = 0; i <= value->output_index; i++) {
        const Fact *fact = fact_of(prepared->facts, split->outputs[i]);
        first += (size_t)channels;
        if (!fact->has_rank || fact->rank < 2 || !expr_number(&channels, fact->dims[1]) ||
            (size_t)channels > whole.channels - first)
            return (Source){0};
    }
    return (Source){AXIS_SECOND, (size_t)channels, .origins = whole.origins + first};
}

static Source trace(PreparedModel *prepared, const Value *value)
{
    const TensorStatistics *tensor = statistics_find(&prepared->statistics, value->name);
    const Activation *activation = activation_making(&prepared->activations, value);
    const Node *node = value->producer;
    if (tensor && tensor->histograms)
        return counted(prepared, tensor);
    if (activation->input)
        return activated(prepared, activation);
    if (node_is(node, "Concat") && moves_observed_channels(prepared, node, node->input_count))
        return joined(prepared, node);
    if (node_is(node, "Split") && moves_observed_channels(prepared, node, 1))
        return parted(prepared, value);
    return (Source){0};
}

static bool feeds_last_conv(const PreparedModel *prepared, const Value *value)
{
    const Value *activated = activation_after(&prepared->activations, value)->output;
    FOR_EACH_USE(use, activated ? activated : value)
        if (node_is(use->node, "Conv") && float_plan_is_last_layer(prepared->plan, use->node))
            return true;
    return false;
}

void source_update(PreparedModel *prepared, const Value *value)
{
    Source source = trace(prepared, value);
    if (!source.origins || source.channels == 0)
        source = (Source){0};
    const Curve *after = &activation_after(&prepared->activations, value)->curve;
    if (!after->axis || (after->axis == source.axis && after->channels == source.channels))
        source.after = *after;
    source.is_selective = feeds_last_conv(prepared, value);
    prepared->sources[value->id] = source;
}

Status sources_find(PreparedModel *prepared, Error *error)
{
    Arena *arena = &prepared->statistics.arena;
    prepared->sources = ARENA_ARRAY(arena, Source, prepared->model->values.count);
    for (size_t i = 0; prepared->sources && i < prepared->flow.count; i++)
        source_update(prepared, prepared->flow.items[i]);
    return arena_status(arena, error);
}

Source source_of(const PreparedModel *prepared, const Value *value)
{
    return value && prepared->sources ? prepared->sources[value->id] : (Source){0};
}

bool source_is_seen(const Source *source)
{
    for (size_t channel = 0; channel < source->channels; channel++)
        for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++)
            if (source->origins[channel].histogram->counts[bin] > 0)
                return true;
    return false;
}

double source_count(const Source *source)
{
    uint64_t count = 0;
    for (size_t channel = 0; channel < source->channels; channel++)
        for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++)
            count += source->origins[channel].histogram->counts[bin];
    return (double)count;
}
