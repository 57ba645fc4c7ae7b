#include "quant/plan/equalize.h"

#include <math.h>
#include <stdlib.h>

#include "ir/query.h"
#include "quant/plan/channel_groups.h"
#include "quant/plan/sets.h"

/* A channel that gives its readers little stays narrower by this power, to spare their weights. */
#define RESTRAINT 0.3F
#define LEAST_IMPORTANCE 1e-3F
#define LARGEST_FACTOR 1e4F
#define LARGEST_GATED_FACTOR 32.0F

/* By how much the rounding noise must fall. */
#define LEAST_GAIN 1.2
#define LEAST_ENTRY_GAIN 2

/* The Muls of gates may work on one element for so many multiply-adds: about 8% of a run. */
#define WORK_FOR_A_GATED_ELEMENT 400

/* Channel groups that meet in some tensor, and so under some scale. */
typedef struct {
    float reach;
    bool is_entry;
    double cost;
    double layers; /* that read it */
    double signal, noise_before, noise_after;
    bool is_taken;
} Region;

typedef struct {
    Recipe *recipe;
    Arena arena;
    ChannelGroups groups;
    size_t *neighbours; /* sets of groups, one for each region */
    Region *regions;    /* at their leaders */
    float *factors;     /* at the leaders of joined groups */
} Equalizer;

static size_t leader_at(Equalizer *equalizer, ChannelMap map, size_t channel)
{
    return set_leader(equalizer->groups.joined.items, map.items[channel]);
}

static ChannelGroup *group_at(Equalizer *equalizer, ChannelMap map, size_t channel)
{
    return &equalizer->groups.all.items[leader_at(equalizer, map, channel)];
}

static Region *region_of(Equalizer *equalizer, size_t group)
{
    return &equalizer->regions[set_leader(equalizer->neighbours, group)];
}

static ChannelMap scaled_map(const Equalizer *equalizer, const Value *value)
{
    ChannelMap entry = equalizer->groups.entries[value->id];
    return entry.items ? entry : equalizer->groups.maps[value->id];
}

/* The others repeat values that were measured before, or that are never stored. */
static bool has_own_reach(const Equalizer *equalizer, const Value *value)
{
    const Recipe *recipe = equalizer->recipe;
    const Value *input = activation_making(&recipe->prepared->activations, value)->input;
    if (equalizer->groups.entries[value->id].items)
        return true;
    if (input)
        return !value_choice(recipe, input)->is_quantized;
    if (node_is(value->producer, "Conv") || node_is(value->producer, "Add"))
        return value_choice(recipe, value)->is_quantized ||
               !activation_after(&recipe->prepared->activations, value)->output;
    return false;
}

static void measure_reach(Equalizer *equalizer, const Value *value, ChannelMap map)
{
    const Recipe *recipe = equalizer->recipe;
    Source source = source_of(recipe->prepared, value);
    Method method = recipe->options->method == METHOD_MINMAX ? METHOD_MINMAX : METHOD_MSE;

    for (size_t channel = 0; channel < map.count; channel++) {
        Part part = source_part(&source, channel, 1);
        Extremes range = range_choose(&(Distribution){&part, 1, 1}, method, recipe->options);
        ChannelGroup *group = group_at(equalizer, map, channel);
        group->reach = MAX(group->reach, MAX(-range.least, range.greatest));
    }
}

/* Adds each input channel's share of the row's output, had all of them their full reach. */
static void add_shares(double *shares, double *squares, const float *reaches, const Layer *layer,
                       const float *weights, size_t row)
{
    double total = 0;
    memset(squares, 0, layer->depth * sizeof *squares);
    for (size_t term = 0; term < layer->layout.length; term++) {
        size_t input = term % layer->depth;
        double part = (double)weights[layer_index(layer, row, term)] * reaches[input];
        squares[input] += part * part;
        total += part * part;
    }
    for (size_t input = 0; input < layer->depth && total > 0; input++)
        shares[input] += squares[input] / total;
}

static void weigh_inputs(Equalizer *equalizer, Arena *scratch, const Layer *layer, ChannelMap map)
{
    float *weights = ARENA_ARRAY(scratch, float, layer->weight->count);
    float *reaches = ARENA_ARRAY(scratch, float, map.count);
    double *shares = ARENA_ARRAY(scratch, double, map.count);
    double *squares = ARENA_ARRAY(scratch, double, layer->depth);
    if (scratch->failed)
        return;
    tensor_read_floats(weights, layer->weight, 0, layer->weight->count);
    tensor_release(layer->weight, 0, layer->weight->count);
    for (size_t i = 0; i < map.count; i++)
        reaches[i] = group_at(equalizer, map, i)->reach;
    for (size_t row = 0; row < layer->layout.channels; row++) {
        size_t first = layer_first_input(layer, row);
        add_shares(shares + first, squares, reaches + first, layer, weights, row);
    }
    for (size_t first = 0; first < map.count; first += layer->depth) {
        double most = 0;
        for (size_t i = first; i < first + layer->depth; i++)
            most = MAX(most, shares[i]);
        for (size_t i = first; i < first + layer->depth && most > 0; i++) {
            ChannelGroup *group = group_at(equalizer, map, i);
            group->importance = MAX(group->importance, (float)sqrt(shares[i] / most));
        }
    }
}

static void measure_groups(Equalizer *equalizer)
{
    const Model *model = equalizer->recipe->prepared->model;
    for (size_t id = 0; id < model->values.count; id++) {
        const Value *value = model->values.items[id];
        ChannelMap map = scaled_map(equalizer, value);
        for (size_t channel = 1; channel < map.count; channel++)
            sets_unite(equalizer->neighbours, leader_at(equalizer, map, 0),
                       leader_at(equalizer, map, channel));
        if (map.items && has_own_reach(equalizer, value))
            measure_reach(equalizer, value, map);
    }
    FOR_EACH_PLANNED_NODE(node, equalizer->recipe->prepared) {
        Layer layer;
        if (!reads_integers(equalizer->recipe, node) || !layer_of(&layer, node))
            continue;
        ChannelMap map = scaled_map(equalizer, node->inputs[0]);
        Arena scratch = {0};
        if (map.count != layer.groups * layer.depth)
            continue;
        region_of(equalizer, leader_at(equalizer, map, 0))->layers++;
        weigh_inputs(equalizer, &scratch, &layer, map);
        equalizer->arena.failed |= scratch.failed;
        arena_free(&scratch);
    }
}

static float factor_for(const ChannelGroup *group, const Region *region)
{
    if (group->is_pinned || group->reach == 0)
        return 1;
    float width = powf(MAX(group->importance, LEAST_IMPORTANCE), RESTRAINT);
    float factor = MAX(region->reach / group->reach * width, 1);
    if (group->ceiling > 0)
        factor = MIN(factor, MAX(group->ceiling / group->reach, 1));
    if (!group->is_gated)
        return MIN(factor, LARGEST_FACTOR);
    return GATE_LEVELS / ceilf(GATE_LEVELS / MIN(factor, LARGEST_GATED_FACTOR));
}

static void choose_factors(Equalizer *equalizer)
{
    const ChannelGroups *groups = &equalizer->groups;

    for (size_t i = 0; i < groups->all.count; i++) {
        Region *region = region_of(equalizer, i);
        region->reach = MAX(region->reach, groups->all.items[i].reach);
        region->is_entry |= groups->all.items[i].is_entry;
        region->cost += groups->all.items[i].cost;
    }
    for (size_t i = 0; i < groups->all.count; i++) {
        const ChannelGroup *group = &groups->all.items[i];
        Region *region = region_of(equalizer, i);
        double factor = equalizer->factors[i] = factor_for(group, region);
        double gain = group->reach > 0 ? group->importance / group->reach : 0;
        gain *= region->reach;
        region->signal += group->importance * group->importance;
        region->noise_before += gain * gain;
        region->noise_after += gain * gain / (factor * factor);
    }
}

/* Every layer's noise is taken to matter alike, against that layer's signal. */
static double worth(const Region *region)
{
    double gain = (region->noise_before - region->noise_after) / region->signal;
    return gain * region->layers / MAX(region->cost, 1);
}

static int by_worth(const void *left, const void *right)
{
    const Region *a = *(Region *const *)left, *b = *(Region *const *)right;
    if (worth(a) != worth(b))
        return worth(a) > worth(b) ? -1 : 1;
    return a < b ? -1 : 1;
}

static void take_regions(Equalizer *equalizer)
{
    VECTOR(Region *) offers = {0};
    for (size_t i = 0; i < equalizer->groups.all.count; i++) {
        Region *region = &equalizer->regions[i];
        double least_gain = region->is_entry ? LEAST_ENTRY_GAIN : LEAST_GAIN;
        if (region->noise_before > least_gain * region->noise_after)
            VECTOR_PUSH(&equalizer->arena, &offers, region);
    }
    if (offers.count > 0)
        qsort(offers.items, offers.count, sizeof *offers.items, by_worth);
    double budget = equalizer->recipe->prepared->work / WORK_FOR_A_GATED_ELEMENT;
    for (size_t i = 0; i < offers.count; i++) {
        Region *region = offers.items[i];
        region->is_taken = region->cost <= budget;
        budget -= region->is_taken ? region->cost : 0;
    }
}

static void apply_factors(Equalizer *equalizer, const Value *value, ChannelMap map)
{
    if (!region_of(equalizer, leader_at(equalizer, map, 0))->is_taken)
        return;
    float *factors = ARENA_ARRAY(&equalizer->recipe->arena, float, map.count);
    bool changes = false;
    for (size_t channel = 0; factors && channel < map.count; channel++) {
        factors[channel] = equalizer->factors[leader_at(equalizer, map, channel)];
        changes |= factors[channel] != 1;
    }
    if (!changes)
        return;
    ValueChoice *choice = value_choice(equalizer->recipe, value);
    choice->factors = factors;
    choice->channels = map.count;
    choice->is_smoothed = equalizer->groups.entries[value->id].items != NULL;
}

static void equalize(Equalizer *equalizer)
{
    Arena *arena = &equalizer->arena;
    if (!channel_groups_trace(&equalizer->groups, arena, equalizer->recipe))
        return;
    size_t count = equalizer->groups.all.count;
    equalizer->neighbours = ARENA_ARRAY(arena, size_t, count);
    equalizer->regions = ARENA_ARRAY(arena, Region, count);
    equalizer->factors = ARENA_ARRAY(arena, float, count);
    if (arena->failed)
        return;
    for (size_t i = 0; i < count; i++)
        equalizer->neighbours[i] = i;
    measure_groups(equalizer);
    choose_factors(equalizer);
    take_regions(equalizer);

    const ValueList *values = &equalizer->recipe->prepared->model->values;
    for (size_t id = 0; id < values->count; id++) {
        ChannelMap map = scaled_map(equalizer, values->items[id]);
        if (map.items)
            apply_factors(equalizer, values->items[id], map);
    }
}

void recipe_equalize(Recipe *recipe)
{
    Equalizer equalizer = {.recipe = recipe};
    equalize(&equalizer);
    recipe->arena.failed |= equalizer.arena.failed;
    arena_free(&equalizer.arena);
}
