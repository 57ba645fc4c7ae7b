#include "quant/plan/equalize.h"

#include <math.h>
#include <stdlib.h>

#include "ir/query.h"
#include "quant/plan/gate.h"
#include "quant/plan/noise.h"
#include "quant/plan/sensitivity.h"
#include "quant/plan/sets.h"

#define LARGEST_FACTOR 1e4F
#define LARGEST_GATED_FACTOR 32.0F
/* The search starts this far from no factors towards even channels, in their logarithms. */
#define FIRST_EVENNESS 0.7

/* By how much the noise of the tensors must fall. */
#define LEAST_GAIN 1.1
#define LEAST_ENTRY_GAIN 1.5

/* Gates may work on one element for so many multiply-adds: about 8% of a run. */
#define WORK_FOR_A_GATED_ELEMENT 330

/* Each round describes the weights anew. */
enum { ROUNDS = 2, STEPS_A_ROUND = 25 };

/* Channel groups that meet in some tensor, and so under some scale. */
typedef struct {
    float reach;
    bool is_entry;
    double cost;
    double harm_before, harm_after;
    bool is_taken;
} Region;

typedef struct {
    Recipe *recipe;
    Arena arena;
    ChannelGroups groups;
    Sensitivities sensitivities;
    VECTOR(Noise) noises; /* of the tensors, then of the weights */
    ValueList tensors;
    size_t *neighbours; /* sets of groups, one for each region */
    Region *regions;    /* at their leaders */
    float *factors;     /* by group */
} Equalizer;

static Region *region_of(Equalizer *equalizer, size_t group)
{
    return &equalizer->regions[set_leader(equalizer->neighbours, group)];
}

/* The others repeat values that were rounded before, or take the scale of the Concat after them. */
static bool is_rounded_anew(const Recipe *recipe, const Value *value)
{
    if (!value_choice(recipe, value)->is_quantized)
        return false;
    const Node *reader = value_only_user(value);
    if (node_is(reader, "Concat") && reads_integers(recipe, reader))
        return false;
    return !recipe_writes_integer(recipe, value) ||
           (notes_of(recipe->prepared, value->producer)->kind != KIND_MOVER &&
            activation_making(&recipe->prepared->activations, value)->curve.kind != CURVE_CLIP);
}

static void add_tensor(Equalizer *equalizer, Value *value, ChannelMap map)
{
    Arena *arena = &equalizer->arena;
    Noise noise = {map, ARENA_ARRAY(arena, ChannelNoise, map.count), false};
    VECTOR_PUSH(arena, &equalizer->noises, noise);
    VECTOR_PUSH(arena, &equalizer->tensors, value);
}

static void describe_tensor(void *user, size_t index)
{
    const Equalizer *equalizer = user;
    const Value *value = equalizer->tensors.items[index];
    noise_of_tensor(&equalizer->noises.items[index], equalizer->recipe, value,
                    equalizer->sensitivities.of_values[value->id]);
}

static void find_reaches(Equalizer *equalizer)
{
    recipe_for_each(equalizer->recipe, equalizer->tensors.count, describe_tensor, equalizer);
    for (size_t index = 0; index < equalizer->tensors.count; index++) {
        const Noise *noise = &equalizer->noises.items[index];
        for (size_t i = 0; i < noise->map.count; i++) {
            ChannelGroup *group = &equalizer->groups.all.items[noise->map.items[i]];
            group->reach =
                fmaxf(group->reach, (float)fmax(noise->channels[i].low, noise->channels[i].high));
        }
    }
}

/* From here on, the maps name the leaders of joined groups. */
static void add_tensors(Equalizer *equalizer)
{
    const ValueList *values = &equalizer->recipe->prepared->model->values;
    for (size_t id = 0; id < values->count; id++) {
        ChannelMap map = scaled_map(&equalizer->groups, values->items[id]);
        for (size_t channel = 0; channel < map.count; channel++) {
            map.items[channel] = set_leader(equalizer->groups.joined.items, map.items[channel]);
            sets_unite(equalizer->neighbours, map.items[0], map.items[channel]);
        }
        if (map.items && is_rounded_anew(equalizer->recipe, values->items[id]))
            add_tensor(equalizer, values->items[id], map);
    }
}

static void add_weights(Equalizer *equalizer)
{
    const Recipe *recipe = equalizer->recipe;
    Arena *arena = &equalizer->arena;
    equalizer->noises.count = equalizer->tensors.count;
    FOR_EACH_PLANNED_NODE(node, recipe->prepared) {
        const double *rows = equalizer->sensitivities.of_rows[node->id];
        Layer layer;
        /* A depthwise layer's scales take up the factors. */
        if (!rows || node_choice(recipe, node)->precision == PRECISION_FLOAT ||
            !layer_of(&layer, node) || layer.depth == 1)
            continue;
        ChannelMap map = map_as_read(&equalizer->groups, recipe, node, node->inputs[0]);
        Noise noise = noise_of_weights(arena, recipe, node, map, rows, equalizer->factors);
        VECTOR_PUSH(arena, &equalizer->noises, noise);
    }
}

static float allowed_factor(const ChannelGroup *group, double wanted)
{
    if (group->is_pinned || group->reach == 0)
        return 1;
    double most = group->is_gated ? LARGEST_GATED_FACTOR : LARGEST_FACTOR;
    if (group->ceiling > 0)
        most = fmin(most, group->ceiling / group->reach);
    return (float)fmax(fmin(wanted, most), 1);
}

static void guess_factors(Equalizer *equalizer)
{
    const ChannelGroups *groups = &equalizer->groups;
    for (size_t i = 0; i < groups->all.count; i++) {
        Region *region = region_of(equalizer, set_leader(groups->joined.items, i));
        region->reach = MAX(region->reach, groups->all.items[i].reach);
        region->is_entry |= groups->all.items[i].is_entry;
        region->cost += groups->all.items[i].cost;
    }
    for (size_t i = 0; i < groups->all.count; i++) {
        const ChannelGroup *group = &groups->all.items[i];
        equalizer->factors[i] = allowed_factor(
            group, pow(region_of(equalizer, i)->reach / group->reach, FIRST_EVENNESS));
    }
}

/* Each factor moves to where its two pulls would be equal, were they as steep as they can be. */
static void improve_factors(Equalizer *equalizer, Pull *pulls)
{
    const ChannelGroups *groups = &equalizer->groups;
    memset(pulls, 0, groups->all.count * sizeof *pulls);
    for (size_t i = 0; i < equalizer->noises.count; i++)
        noise_harm(pulls, &equalizer->noises.items[i], equalizer->factors);
    for (size_t i = 0; i < groups->all.count; i++) {
        double ratio = pulls[i].fall / pulls[i].rise;
        if (isfinite(ratio))
            equalizer->factors[i] = allowed_factor(
                &groups->all.items[i], equalizer->factors[i] * pow(ratio, 0.5 / NORM_ORDER));
    }
}

static void choose_factors(Equalizer *equalizer)
{
    const ChannelGroups *groups = &equalizer->groups;
    Pull *pulls = ARENA_ARRAY(&equalizer->arena, Pull, groups->all.count);
    guess_factors(equalizer);
    for (size_t round = 0; round < ROUNDS; round++) {
        add_weights(equalizer);
        for (size_t step = 0; step < STEPS_A_ROUND && !equalizer->arena.failed; step++)
            improve_factors(equalizer, pulls);
    }
    for (size_t i = 0; i < groups->all.count; i++)
        if (groups->all.items[i].is_gated)
            equalizer->factors[i] = GATE_LEVELS / ceilf(GATE_LEVELS / equalizer->factors[i]);
}

static double worth(const Region *region)
{
    return (region->harm_before - region->harm_after) / MAX(region->cost, 1);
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
    for (size_t i = 0; i < equalizer->tensors.count; i++) {
        const Noise *noise = &equalizer->noises.items[i];
        Region *region = region_of(equalizer, noise->map.items[0]);
        region->harm_before += noise_harm(NULL, noise, NULL);
        region->harm_after += noise_harm(NULL, noise, equalizer->factors);
    }
    VECTOR(Region *) offers = {0};
    for (size_t i = 0; i < equalizer->groups.all.count; i++) {
        Region *region = &equalizer->regions[i];
        double least_gain = region->is_entry ? LEAST_ENTRY_GAIN : LEAST_GAIN;
        if (region->harm_before > least_gain * region->harm_after)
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
    ValueChoice *choice = value_choice(equalizer->recipe, value);
    if (!region_of(equalizer, map.items[0])->is_taken)
        return;
    float *factors = ARENA_ARRAY(&equalizer->recipe->arena, float, map.count);
    bool changes = false;
    for (size_t channel = 0; factors && channel < map.count; channel++) {
        factors[channel] = equalizer->factors[map.items[channel]];
        changes |= factors[channel] != 1;
    }
    if (!changes)
        return;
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
    equalizer->sensitivities = sensitivities_find(arena, equalizer->recipe, &equalizer->groups);
    equalizer->neighbours = ARENA_ARRAY(arena, size_t, count);
    equalizer->regions = ARENA_ARRAY(arena, Region, count);
    equalizer->factors = ARENA_ARRAY(arena, float, count);
    if (arena->failed)
        return;
    for (size_t i = 0; i < count; i++)
        equalizer->neighbours[i] = i;
    add_tensors(equalizer);
    if (arena->failed)
        return;
    find_reaches(equalizer);
    choose_factors(equalizer);
    if (arena->failed)
        return;
    take_regions(equalizer);

    const ValueList *values = &equalizer->recipe->prepared->model->values;
    for (size_t id = 0; id < values->count; id++) {
        ChannelMap map = scaled_map(&equalizer->groups, values->items[id]);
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
