#include "quant/plan/channel_groups.h"

#include "infer/operands.h"
#include "ir/attribute.h"
#include "ir/query.h"
#include "quant/plan/gate.h"
#include "quant/plan/sets.h"

/* A float Mul before an activation and a Div after it, against the integer Mul of a gate. */
enum { DETOUR_COST = 3 };

typedef struct {
    ChannelGroups *groups;
    Arena *arena;
    const Recipe *recipe;
    bool allows_new_nodes;
} Tracer;

static ChannelMap map_of(const Tracer *tracer, const Value *value)
{
    return value ? tracer->groups->maps[value->id] : (ChannelMap){0};
}

static ChannelMap input_map(const Tracer *tracer, const Node *node, size_t index)
{
    return map_as_read(tracer->groups, tracer->recipe, node, node_input(node, index));
}

static ChannelMap new_map(Tracer *tracer, size_t count, ChannelGroup group)
{
    ChannelGroups *groups = tracer->groups;
    size_t *items = ARENA_ARRAY(tracer->arena, size_t, count);
    for (size_t i = 0; items && i < count; i++) {
        items[i] = groups->all.count;
        VECTOR_PUSH(tracer->arena, &groups->joined, items[i]);
        VECTOR_PUSH(tracer->arena, &groups->all, group);
    }
    return tracer->arena->failed ? (ChannelMap){0} : (ChannelMap){items, count};
}

static void pin(Tracer *tracer, ChannelMap map)
{
    for (size_t i = 0; i < map.count; i++)
        tracer->groups->all.items[map.items[i]].is_pinned = true;
}

static size_t rank_of(const Tracer *tracer, const Value *value)
{
    const Fact *fact = fact_of(tracer->recipe->prepared->facts, value);
    return fact->has_rank ? fact->rank : 0;
}

/* As calibration counted them; 0 when it did not. */
static size_t channels_of(const Tracer *tracer, const Value *value)
{
    Source source = source_of(tracer->recipe->prepared, value);
    return source.axis == AXIS_SECOND ? source.channels : 0;
}

static bool is_channel_axis(const Tracer *tracer, const Node *node, int64_t axis)
{
    size_t rank = rank_of(tracer, node->inputs[0]);
    return axis == 1 || (rank > 0 && axis == 1 - (int64_t)rank);
}

static bool pass_on(Tracer *tracer, const Value *output, ChannelMap map)
{
    if (!map.items || channels_of(tracer, output) != map.count)
        return false;
    tracer->groups->maps[output->id] = map;
    return true;
}

static bool trace_convolution(Tracer *tracer, const Node *node)
{
    Layer layer;
    if (!layer_of(&layer, node) || !layer.takes_bias)
        return false;
    ChannelGroup group = {.size = notes_of(tracer->recipe->prepared, node)->work /
                                  (double)layer.weight->count};
    if (channels_of(tracer, node->outputs[0]) == layer.outputs)
        pass_on(tracer, node->outputs[0], new_map(tracer, layer.outputs, group));
    return map_of(tracer, node->inputs[0]).count == layer.groups * layer.depth;
}

/* It can undo factors. Having no integer kernel, it is not worth the Mul that a gate would need. */
static bool trace_transposed(const Tracer *tracer, const Node *node)
{
    Layer layer;
    ChannelMap map = map_of(tracer, node->inputs[0]);
    for (size_t i = 0; i < map.count; i++)
        if (tracer->groups->all.items[map.items[i]].is_gated)
            return false;
    return layer_of(&layer, node) && layer.takes_bias && map.count == layer.depth;
}

static void lower_ceiling(ChannelGroup *group, float ceiling)
{
    if (ceiling > 0 && (group->ceiling == 0 || ceiling < group->ceiling))
        group->ceiling = ceiling;
}

/* A Relu6 cuts a scaled channel earlier, but only beyond its reach, where rounding would too. */
static bool trace_capped_relu(Tracer *tracer, const Activation *activation, ChannelMap map)
{
    Curve curve = activation->curve;
    if (curve.kind != CURVE_CLIP || curve.low != 0 ||
        !recipe_writes_integer(tracer->recipe, activation->output))
        return false;
    for (size_t i = 0; i < map.count; i++)
        lower_ceiling(&tracer->groups->all.items[map.items[i]], curve.high);
    return pass_on(tracer, activation->output, map);
}

static bool trace_activation(Tracer *tracer, const Activation *activation)
{
    ChannelMap map = map_of(tracer, activation->input);
    if (activation->curve.commutes_with_scaling)
        return pass_on(tracer, activation->output, map);
    if (!activation->gate)
        return trace_capped_relu(tracer, activation, map);
    if (!tracer->allows_new_nodes || rank_of(tracer, activation->input) == 0 || !map.items ||
        !reads_integers(tracer->recipe, activation->gate))
        return false;
    double cost = gate_cost(tracer->recipe, activation->input, map.count);
    for (size_t i = 0; i < map.count; i++) {
        ChannelGroup *group = &tracer->groups->all.items[map.items[i]];
        group->is_gated = true;
        group->cost += group->size * cost;
    }
    return pass_on(tracer, activation->output, map);
}

/* Whether it runs in float after a rounded input, whose factors a Mul can then undo. */
static bool takes_detour(const Tracer *tracer, const Activation *activation)
{
    const Recipe *recipe = tracer->recipe;
    const Value *input = activation->input;
    return tracer->allows_new_nodes && input && activation_needs_true_values(activation) &&
           activation == activation_after(&recipe->prepared->activations, input) &&
           recipe_writes_integer(recipe, input) && !has_static_reader(recipe, input) &&
           rank_of(tracer, input) > 0 && map_of(tracer, input).items;
}

static bool trace_detour(Tracer *tracer, const Activation *activation, const Node *node)
{
    ChannelMap map = map_of(tracer, activation->input);
    for (size_t i = 0; i < map.count && node == activation->output->producer; i++) {
        ChannelGroup *group = &tracer->groups->all.items[map.items[i]];
        group->cost += DETOUR_COST * group->size;
    }
    return true;
}

static bool trace_sum(Tracer *tracer, const Node *node)
{
    const Value *left = node->inputs[0], *right = node_input(node, 1);
    ChannelMap a = input_map(tracer, node, 0), b = input_map(tracer, node, 1);
    if (a.count != b.count || rank_of(tracer, left) != rank_of(tracer, right) ||
        !pass_on(tracer, node->outputs[0], a))
        return false;
    for (size_t i = 0; i < a.count; i++)
        sets_unite(tracer->groups->joined.items, a.items[i], b.items[i]);
    return true;
}

static bool trace_concat(Tracer *tracer, const Node *node)
{
    size_t total = channels_of(tracer, node->outputs[0]), filled = 0;
    if (!is_channel_axis(tracer, node, node_int(node, "axis", 0)) || total == 0)
        return false;
    size_t *items = ARENA_ARRAY(tracer->arena, size_t, total);
    for (size_t i = 0; items && i < node->input_count; i++) {
        ChannelMap part = input_map(tracer, node, i);
        const Fact *fact = fact_of(tracer->recipe->prepared->facts, node->inputs[i]);
        int64_t channels;
        /* A float Concat's result can get factors for all its channels, from one node. */
        if (!part.items && reads_integers(tracer->recipe, node) && fact->has_rank &&
            fact->rank > 1 && expr_number(&channels, fact->dims[1]) && channels > 0 &&
            (size_t)channels <= total)
            part = new_map(tracer, (size_t)channels, (ChannelGroup){.is_pinned = true});
        if (!part.items || part.count > total - filled)
            return false;
        memcpy(items + filled, part.items, part.count * sizeof *items);
        filled += part.count;
    }
    return filled == total && pass_on(tracer, node->outputs[0], (ChannelMap){items, total});
}

static bool trace_split(Tracer *tracer, const Node *node)
{
    ChannelMap whole = input_map(tracer, node, 0);
    size_t total = 0;
    for (size_t i = 0; i < node->output_count; i++)
        total += channels_of(tracer, node->outputs[i]);
    if (!whole.items || total != whole.count ||
        !is_channel_axis(tracer, node, node_int(node, "axis", 0)))
        return false;
    for (size_t i = 0, first = 0; i < node->output_count; i++) {
        size_t count = channels_of(tracer, node->outputs[i]);
        if (count > 0)
            pass_on(tracer, node->outputs[i], (ChannelMap){whole.items + first, count});
        first += count;
    }
    return true;
}

static bool trace_slice(Tracer *tracer, const Node *node)
{
    ChannelMap whole = input_map(tracer, node, 0);
    size_t count = channels_of(tracer, node->outputs[0]);
    size_t first;
    return whole.items && slice_start(&first, tracer->recipe->prepared->facts, node, 1) &&
           count > 0 && first + count <= whole.count &&
           pass_on(tracer, node->outputs[0], (ChannelMap){whole.items + first, count});
}

static bool works_within_channels(const Node *node)
{
    return node_is(node, "MaxPool") || node_is(node, "AveragePool") ||
           node_is(node, "GlobalAveragePool") ||
           (node_is(node, "Resize") && node_float(node, "extrapolation_value", 0) == 0);
}

/* False when the node needs its inputs as they are. */
static bool trace_node(Tracer *tracer, const Node *node)
{
    if (node_has_trait(node, OP_READS_SHAPE))
        return true;
    if (notes_of(tracer->recipe->prepared, node)->reason)
        return false;
    const Activation *whole = activation_holding(&tracer->recipe->prepared->activations, node);
    if (takes_detour(tracer, whole))
        return trace_detour(tracer, whole, node);
    if (!node_output(node, 0))
        return false;
    const Activation *activation =
        activation_making(&tracer->recipe->prepared->activations, node->outputs[0]);
    if (value_is_gate(&tracer->recipe->prepared->activations, node->outputs[0]))
        return true;
    if (activation->input && !activation_is_spelled_out(activation))
        return trace_activation(tracer, activation);
    if (node_is(node, "Conv"))
        return trace_convolution(tracer, node);
    if (node_is(node, "ConvTranspose"))
        return trace_transposed(tracer, node);
    if (node_is(node, "Add"))
        return trace_sum(tracer, node);
    if (node_is(node, "Concat"))
        return trace_concat(tracer, node);
    if (node_is(node, "Split"))
        return trace_split(tracer, node);
    if (node_is(node, "Slice"))
        return trace_slice(tracer, node);
    if (!works_within_channels(node))
        return false;
    for (size_t i = 1; i < node->input_count; i++)
        pin(tracer, input_map(tracer, node, i));
    return pass_on(tracer, node->outputs[0], input_map(tracer, node, 0));
}

static bool can_take_factors(const Tracer *tracer, const Node *node, const Source *source)
{
    Layer layer;
    if (!reads_integers(tracer->recipe, node) ||
        (source->axis != AXIS_LAST && !tracer->allows_new_nodes))
        return false;
    if (layer_of(&layer, node))
        return layer.input_axis == source->axis && layer.groups * layer.depth == source->channels;
    NodeKind kind = notes_of(tracer->recipe->prepared, node)->kind;
    return source->axis == AXIS_SECOND &&
           (kind == KIND_MOVER || kind == KIND_JOIN || node_is(node, "Add"));
}

static bool readers_take_factors(const Tracer *tracer, const Value *value, const Source *source)
{
    FOR_EACH_USE(use, value)
        if (recipe_reads_integer(tracer->recipe, use->node, use->index) &&
            !can_take_factors(tracer, use->node, source))
            return false;
    return true;
}

/* After a detour the channels get the factors again that they had before it. */
static ChannelMap entry_map(Tracer *tracer, const Value *value, size_t channels)
{
    const Activation *activation = activation_making(&tracer->recipe->prepared->activations, value);
    if (takes_detour(tracer, activation) && map_of(tracer, activation->input).count == channels)
        return map_of(tracer, activation->input);
    return new_map(tracer, channels, (ChannelGroup){.is_entry = true});
}

static void trace_entry(Tracer *tracer, const Value *value)
{
    const Recipe *recipe = tracer->recipe;
    Source source = source_of(recipe->prepared, value);
    /* An entry is scaled by a float node. */
    if (!recipe->options->integer_only && source.axis != AXIS_NONE &&
        value_choice(recipe, value)->is_quantized && !recipe_writes_integer(recipe, value) &&
        !map_of(tracer, value).items && (source.axis == AXIS_LAST || rank_of(tracer, value) > 0) &&
        readers_take_factors(tracer, value, &source))
        tracer->groups->entries[value->id] = entry_map(tracer, value, source.channels);
}

/* A layer undoes the factors of an entry, even where it cannot be traced further. */
static void pin_reads(Tracer *tracer, const Node *node, ValueList *reads)
{
    reads->count = 0;
    node_list_reads(reads, tracer->arena, node);
    for (size_t i = 0; i < reads->count; i++)
        pin(tracer, node_is_layer(node)
                        ? map_of(tracer, reads->items[i])
                        : map_as_read(tracer->groups, tracer->recipe, node, reads->items[i]));
}

/* A flag on any group of a set holds for all of it. */
static void gather_flags(ChannelGroups *groups)
{
    for (size_t i = 0; i < groups->all.count; i++) {
        ChannelGroup *leader = &groups->all.items[set_leader(groups->joined.items, i)];
        leader->is_pinned |= groups->all.items[i].is_pinned;
        leader->is_gated |= groups->all.items[i].is_gated;
        lower_ceiling(leader, groups->all.items[i].ceiling);
    }
}

bool channel_groups_trace(ChannelGroups *groups, Arena *arena, const Recipe *recipe)
{
    const Model *model = recipe->prepared->model;
    const QuantOptions *options = recipe->options;
    *groups = (ChannelGroups){.maps = ARENA_ARRAY(arena, ChannelMap, model->values.count),
                              .entries = ARENA_ARRAY(arena, ChannelMap, model->values.count)};
    /* Other runtimes fuse a Conv with its SiLU, which a node between them would prevent. */
    Tracer tracer = {groups, arena, recipe,
                     options->target->mixes_precisions && !options->per_tensor &&
                         !options->symmetric && element_bits(options->activation) == 8};
    for (size_t i = 0; i < recipe->prepared->graphs.count && !arena->failed; i++) {
        const Graph *graph = recipe->prepared->graphs.items[i];
        for (size_t k = 0; k < graph->inputs.count; k++)
            trace_entry(&tracer, graph->inputs.items[k].value);
    }
    ValueList reads = {0};
    FOR_EACH_PLANNED_NODE(node, recipe->prepared) {
        if (!arena->failed && !trace_node(&tracer, node))
            pin_reads(&tracer, node, &reads);
        for (size_t i = 0; i < node->output_count && !arena->failed; i++) {
            if (!node->outputs[i])
                continue;
            if (value_is_output(node->outputs[i]))
                pin(&tracer, map_of(&tracer, node->outputs[i]));
            trace_entry(&tracer, node->outputs[i]);
        }
    }
    if (!arena->failed)
        gather_flags(groups);
    return !arena->failed;
}
