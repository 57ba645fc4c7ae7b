/*
 * One scale serves all channels of an activation, so the widest leaves the others few levels.
 * Storing the narrow ones larger, and undoing that in the weights that read them, evens this out.
 */
#include <math.h>
#include <stdlib.h>

#include "ir/query.h"
#include "quant/plan/sets.h"
#include "quant/plan/strands.h"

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

/* Strands that meet in some tensor, and so under some scale. */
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
    Strands strands;
    size_t *neighbours; /* sets of strands, one for each region */
    Region *regions;    /* at their leaders */
    float *factors;     /* at the leaders of joined strands */
} Equalizer;

static size_t leader_at(Equalizer *equalizer, Bundle bundle, size_t channel)
{
    return set_leader(equalizer->strands.joined.items, bundle.items[channel]);
}

static Strand *strand_at(Equalizer *equalizer, Bundle bundle, size_t channel)
{
    return &equalizer->strands.all.items[leader_at(equalizer, bundle, channel)];
}

static Region *region_of(Equalizer *equalizer, size_t strand)
{
    return &equalizer->regions[set_leader(equalizer->neighbours, strand)];
}

static Bundle scaled_bundle(const Equalizer *equalizer, const Value *value)
{
    Bundle entry = equalizer->strands.entries[value->id];
    return entry.items ? entry : equalizer->strands.bundles[value->id];
}

/* The others repeat values that were measured before, or that are never stored. */
static bool has_own_reach(const Equalizer *equalizer, const Value *value)
{
    const Recipe *recipe = equalizer->recipe;
    const Value *input = activation_making(value).input;
    if (equalizer->strands.entries[value->id].items)
        return true;
    if (input)
        return !value_choice(recipe, input)->is_quantized;
    if (node_is(value->producer, "Conv") || node_is(value->producer, "Add"))
        return value_choice(recipe, value)->is_quantized || !activation_after(value).output;
    return false;
}

static void measure_reach(Equalizer *equalizer, const Value *value, Bundle bundle)
{
    const Recipe *recipe = equalizer->recipe;
    Source source = source_of(&recipe->subject->statistics, value);
    Method method = recipe->options->method == METHOD_MINMAX ? METHOD_MINMAX : METHOD_MSE;

    for (size_t channel = 0; channel < bundle.count; channel++) {
        Part part = source_part(&source, channel, 1);
        Extremes range = range_choose(&(Distribution){&part, 1, 1}, method, recipe->options);
        Strand *strand = strand_at(equalizer, bundle, channel);
        strand->reach = MAX(strand->reach, MAX(-range.least, range.greatest));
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

static void weigh_inputs(Equalizer *equalizer, Arena *scratch, const Layer *layer, Bundle bundle)
{
    float *weights = ARENA_ARRAY(scratch, float, layer->weight->count);
    float *reaches = ARENA_ARRAY(scratch, float, bundle.count);
    double *shares = ARENA_ARRAY(scratch, double, bundle.count);
    double *squares = ARENA_ARRAY(scratch, double, layer->depth);
    if (scratch->failed)
        return;
    tensor_read_floats(weights, layer->weight, 0, layer->weight->count);
    tensor_release(layer->weight, 0, layer->weight->count);
    for (size_t i = 0; i < bundle.count; i++)
        reaches[i] = strand_at(equalizer, bundle, i)->reach;
    for (size_t row = 0; row < layer->layout.channels; row++) {
        size_t first = layer_first_input(layer, row);
        add_shares(shares + first, squares, reaches + first, layer, weights, row);
    }
    for (size_t first = 0; first < bundle.count; first += layer->depth) {
        double most = 0;
        for (size_t i = first; i < first + layer->depth; i++)
            most = MAX(most, shares[i]);
        for (size_t i = first; i < first + layer->depth && most > 0; i++) {
            Strand *strand = strand_at(equalizer, bundle, i);
            strand->importance = MAX(strand->importance, (float)sqrt(shares[i] / most));
        }
    }
}

static void measure_strands(Equalizer *equalizer)
{
    const Model *model = equalizer->recipe->subject->model;
    for (size_t id = 0; id < model->values.count; id++) {
        const Value *value = model->values.items[id];
        Bundle bundle = scaled_bundle(equalizer, value);
        for (size_t channel = 1; channel < bundle.count; channel++)
            sets_unite(equalizer->neighbours, leader_at(equalizer, bundle, 0),
                       leader_at(equalizer, bundle, channel));
        if (bundle.items && has_own_reach(equalizer, value))
            measure_reach(equalizer, value, bundle);
    }
    FOR_EACH_NODE(node, model->graph) {
        Layer layer;
        if (!node_choice(equalizer->recipe, node)->reads_integers || !layer_of(&layer, node))
            continue;
        Bundle bundle = scaled_bundle(equalizer, node->inputs[0]);
        Arena scratch = {0};
        if (bundle.count != layer.groups * layer.depth)
            continue;
        region_of(equalizer, leader_at(equalizer, bundle, 0))->layers++;
        weigh_inputs(equalizer, &scratch, &layer, bundle);
        equalizer->arena.failed |= scratch.failed;
        arena_free(&scratch);
    }
}

static float factor_for(const Strand *strand, const Region *region)
{
    if (strand->is_pinned || strand->reach == 0)
        return 1;
    float width = powf(MAX(strand->importance, LEAST_IMPORTANCE), RESTRAINT);
    float factor = MAX(region->reach / strand->reach * width, 1);
    if (strand->ceiling > 0)
        factor = MIN(factor, MAX(strand->ceiling / strand->reach, 1));
    if (!strand->is_gated)
        return MIN(factor, LARGEST_FACTOR);
    return GATE_LEVELS / ceilf(GATE_LEVELS / MIN(factor, LARGEST_GATED_FACTOR));
}

static void choose_factors(Equalizer *equalizer)
{
    const Strands *strands = &equalizer->strands;

    for (size_t i = 0; i < strands->all.count; i++) {
        Region *region = region_of(equalizer, i);
        region->reach = MAX(region->reach, strands->all.items[i].reach);
        region->is_entry |= strands->all.items[i].is_entry;
        region->cost += strands->all.items[i].cost;
    }
    for (size_t i = 0; i < strands->all.count; i++) {
        const Strand *strand = &strands->all.items[i];
        Region *region = region_of(equalizer, i);
        double factor = equalizer->factors[i] = factor_for(strand, region);
        double gain = strand->reach > 0 ? strand->importance / strand->reach : 0;
        gain *= region->reach;
        region->signal += strand->importance * strand->importance;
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
    for (size_t i = 0; i < equalizer->strands.all.count; i++) {
        Region *region = &equalizer->regions[i];
        double least_gain = region->is_entry ? LEAST_ENTRY_GAIN : LEAST_GAIN;
        if (region->noise_before > least_gain * region->noise_after)
            VECTOR_PUSH(&equalizer->arena, &offers, region);
    }
    if (offers.count > 0)
        qsort(offers.items, offers.count, sizeof *offers.items, by_worth);
    double budget = equalizer->recipe->subject->work / WORK_FOR_A_GATED_ELEMENT;
    for (size_t i = 0; i < offers.count; i++) {
        Region *region = offers.items[i];
        region->is_taken = region->cost <= budget;
        budget -= region->is_taken ? region->cost : 0;
    }
}

static void apply_factors(Equalizer *equalizer, const Value *value, Bundle bundle)
{
    if (!region_of(equalizer, leader_at(equalizer, bundle, 0))->is_taken)
        return;
    float *factors = ARENA_ARRAY(&equalizer->recipe->arena, float, bundle.count);
    bool changes = false;
    for (size_t channel = 0; factors && channel < bundle.count; channel++) {
        factors[channel] = equalizer->factors[leader_at(equalizer, bundle, channel)];
        changes |= factors[channel] != 1;
    }
    if (!changes)
        return;
    ValueChoice *choice = value_choice(equalizer->recipe, value);
    choice->factors = factors;
    choice->channels = bundle.count;
    choice->is_smoothed = equalizer->strands.entries[value->id].items != NULL;
}

static void equalize(Equalizer *equalizer)
{
    Arena *arena = &equalizer->arena;
    if (!strands_trace(&equalizer->strands, arena, equalizer->recipe))
        return;
    size_t count = equalizer->strands.all.count;
    equalizer->neighbours = ARENA_ARRAY(arena, size_t, count);
    equalizer->regions = ARENA_ARRAY(arena, Region, count);
    equalizer->factors = ARENA_ARRAY(arena, float, count);
    if (arena->failed)
        return;
    for (size_t i = 0; i < count; i++)
        equalizer->neighbours[i] = i;
    measure_strands(equalizer);
    choose_factors(equalizer);
    take_regions(equalizer);

    const ValueList *values = &equalizer->recipe->subject->model->values;
    for (size_t id = 0; id < values->count; id++) {
        Bundle bundle = scaled_bundle(equalizer, values->items[id]);
        if (bundle.items)
            apply_factors(equalizer, values->items[id], bundle);
    }
}

void recipe_equalize(Recipe *recipe)
{
    Equalizer equalizer = {.recipe = recipe};
    equalize(&equalizer);
    recipe->arena.failed |= equalizer.arena.failed;
    arena_free(&equalizer.arena);
}
