#include "quant/plan/sensitivity.h"

#include <math.h>

#include "ir/query.h"

/* Of the mean variance. A row that hardly varies is dead, not delicate. */
#define LEAST_SIGNAL 1e-6

typedef struct {
    Arena *arena;
    const Recipe *recipe;
    const ChannelGroups *groups;
    Sensitivities found;
} Tracer;

static ChannelMap input_map(const Tracer *tracer, const Node *node, size_t index)
{
    return map_as_read(tracer->groups, tracer->recipe, node, node_input(node, index));
}

/* An error as large as the signal does a harm of 1: in all channels, or each on its own. */
static double *against_signal(Tracer *tracer, const Value *value, size_t count, bool is_for_each)
{
    Source source = source_of(tracer->recipe->prepared, value);
    size_t channels = source.channels;
    double *own = ARENA_ARRAY(tracer->arena, double, MAX(count, channels)), mean = 0;
    if (!own)
        return NULL;
    for (size_t channel = 0; channel < channels; channel++) {
        Part part = source_part(&source, channel, 1);
        /* A channel that its Relu seldom lets pass has a signal all the same. */
        if (is_for_each)
            part.before = (Curve){0};
        own[channel] = part_variance(&part);
        mean += own[channel] / (double)channels;
    }
    for (size_t i = 0; i < count; i++) {
        double signal = is_for_each && channels == count ? fmax(own[i], LEAST_SIGNAL * mean) : mean;
        own[i] = signal > 0 ? 1 / (signal * (double)count) : 0;
    }
    return own;
}

static void add_unknown_reader(Tracer *tracer, const Value *value, ChannelMap map)
{
    const double *own = map.items ? against_signal(tracer, value, map.count, false) : NULL;
    for (size_t channel = 0; own && channel < map.count; channel++)
        tracer->found.of_values[value->id][channel] += own[channel];
}

static void trace_layer(Tracer *tracer, const Node *node, const Layer *layer)
{
    size_t row_count = layer->layout.channels;
    double *rows =
        against_signal(tracer, node->outputs[0], row_count, layer->input_axis == AXIS_SECOND);
    tracer->found.of_rows[node->id] = rows;

    Arena scratch = {0};
    const float *weights = layer_weights(&scratch, layer);
    for (size_t row = 0; rows && weights && row < row_count; row++) {
        double *inputs =
            tracer->found.of_values[node->inputs[0]->id] + layer_first_input(layer, row);
        RowPlace place = layer_row(layer, row);
        for (size_t i = 0; i < layer->depth; i++) {
            double squares = 0;
            for (size_t tap = 0; tap < layer->layout.taps; tap++) {
                double weight = weights[term_index(place, tap, i)];
                squares += weight * weight;
            }
            inputs[i] += rows[row] * squares;
        }
    }
    tracer->arena->failed |= scratch.failed;
    arena_free(&scratch);
}

static bool is_traced_through(const Tracer *tracer, const Activation *activation)
{
    size_t channels = activation->input ? tracer->groups->maps[activation->input->id].count : 0;
    return channels > 0 && scaled_map(tracer->groups, activation->output).count == channels;
}

static void trace_activation(Tracer *tracer, const Activation *activation)
{
    double **found = tracer->found.of_values;
    Source source = source_of(tracer->recipe->prepared, activation->input);
    for (size_t channel = 0; channel < source.channels; channel++) {
        Part part = source_part(&source, channel, 1);
        found[activation->input->id][channel] +=
            found[activation->output->id][channel] * part_squared_slope(&part);
    }
}

/* Where the channels of that input begin, in a Concat whose groups were traced. */
static size_t channels_before(const Tracer *tracer, const Node *node, size_t index)
{
    size_t before = 0;
    for (size_t i = 0; i < index; i++) {
        int64_t channels = (int64_t)input_map(tracer, node, i).count;
        if (channels == 0)
            expr_number(&channels,
                        fact_of(tracer->recipe->prepared->facts, node->inputs[i])->dims[1]);
        before += (size_t)channels;
    }
    return before;
}

/* Through an Add, a pool, a Concat or a Split. False if no output has the input's groups. */
static bool trace_input(Tracer *tracer, const Node *node, size_t index)
{
    double **found = tracer->found.of_values;
    ChannelMap from = input_map(tracer, node, index);
    bool is_traced = false;
    for (size_t k = 0; k < node->output_count && !node_is_layer(node); k++) {
        const Value *output = node->outputs[k];
        ChannelMap to = output ? tracer->groups->maps[output->id] : (ChannelMap){0};
        if (!to.items)
            continue;
        /* The map of a part lies within that of the whole. */
        size_t read = to.count < from.count ? (size_t)(to.items - from.items) : 0;
        size_t written = to.count > from.count ? channels_before(tracer, node, index) : 0;
        for (size_t i = 0; i < MIN(from.count, to.count); i++)
            found[node->inputs[index]->id][read + i] += found[output->id][written + i];
        is_traced = true;
    }
    return is_traced;
}

static void trace_node(Tracer *tracer, const Node *node)
{
    const Activation *activation = activation_holding(&tracer->recipe->prepared->activations, node);
    Layer layer;
    if (is_traced_through(tracer, activation)) {
        if (node == activation->output->producer)
            trace_activation(tracer, activation);
    } else if (layer_of(&layer, node) &&
               input_map(tracer, node, 0).count == layer.groups * layer.depth) {
        trace_layer(tracer, node, &layer);
    } else if (!node_has_trait(node, OP_READS_SHAPE)) {
        for (size_t i = 0; i < node->input_count; i++) {
            ChannelMap map = input_map(tracer, node, i);
            if (map.items && !trace_input(tracer, node, i))
                add_unknown_reader(tracer, node->inputs[i], map);
        }
    }
}

Sensitivities sensitivities_find(Arena *arena, const Recipe *recipe, const ChannelGroups *groups)
{
    const Model *model = recipe->prepared->model;
    Tracer tracer = {arena,
                     recipe,
                     groups,
                     {ARENA_ARRAY(arena, double *, model->values.count),
                      ARENA_ARRAY(arena, double *, model->nodes.count)}};
    for (size_t id = 0; id < model->values.count && !arena->failed; id++) {
        const Value *value = model->values.items[id];
        ChannelMap map = scaled_map(groups, value);
        tracer.found.of_values[id] = map.items ? ARENA_ARRAY(arena, double, map.count) : NULL;
        if (!arena->failed && value_is_output(value))
            add_unknown_reader(&tracer, value, groups->maps[id]);
    }
    NodeList nodes = {0};
    FOR_EACH_PLANNED_NODE(node, recipe->prepared)
        VECTOR_PUSH(arena, &nodes, node);
    for (size_t i = nodes.count; i-- > 0 && !arena->failed;)
        trace_node(&tracer, nodes.items[i]);
    return tracer.found;
}
