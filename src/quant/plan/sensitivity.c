#include "quant/plan/sensitivity.h"

#include "ir/query.h"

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

/* Scales `shares` so that an error as large as the value's own signal would do a harm of 1. */
static void set_against_signal(double *shares, size_t count, const Recipe *recipe,
                               const Value *value)
{
    Source source = source_of(recipe->prepared, value);
    size_t channels = source.tensor ? source.tensor->channels : 0;
    double signal = 0;
    for (size_t channel = 0; channel < channels; channel++) {
        Part part = source_part(&source, channel, 1);
        signal += part_variance(&part) *
                  (channels == count ? shares[channel] : (double)count / (double)channels);
    }
    for (size_t i = 0; i < count && signal > 0; i++)
        shares[i] /= signal;
}

/* `known` may be NULL, for channels that all matter alike. */
static double *own_sensitivities(Tracer *tracer, const Value *value, const double *known,
                                 size_t count)
{
    double *own = ARENA_ARRAY(tracer->arena, double, count);
    if (!own)
        return NULL;
    for (size_t i = 0; i < count; i++)
        own[i] = known ? known[i] : 1;
    set_against_signal(own, count, tracer->recipe, value);
    return own;
}

static void add_unknown_reader(Tracer *tracer, const Value *value, ChannelMap map)
{
    const double *own = map.items ? own_sensitivities(tracer, value, NULL, map.count) : NULL;
    for (size_t channel = 0; own && channel < map.count; channel++)
        tracer->found.of_values[value->id][channel] += own[channel];
}

static void trace_layer(Tracer *tracer, const Node *node, const Layer *layer)
{
    const Value *output = node->outputs[0];
    size_t row_count = layer->layout.channels;
    bool is_known = tracer->groups->maps[output->id].count == row_count;
    double *rows = own_sensitivities(
        tracer, output, is_known ? tracer->found.of_values[output->id] : NULL, row_count);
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
    for (size_t channel = 0; channel < source.tensor->channels; channel++) {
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
