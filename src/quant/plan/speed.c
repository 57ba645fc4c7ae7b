#include "quant/plan/speed.h"

#include "quant/ort/head_split.h"
#include "quant/ort/stem.h"
#include "quant/plan/region_time.h"
#include "quant/plan/separable_heads.h"
#include "quant/plan/sets.h"
#include "target/kernel_times.h"
#include "target/ort_quirks.h"

/* Rounding activations costs accuracy, so a region must be clearly faster for it. */
#define LEAST_SPEEDUP 1.1
/* A target that saturates is timed on its slowest processors. The others gain more. */
#define LEAST_SPEEDUP_ON_SLOWEST 1.03

/* In a model this small, with this little time at stake, there is nothing to choose by. */
#define FEWEST_WEIGHTS 32768
#define LEAST_NANOSECONDS 2e5

/* The part of a slow region that is still worth keeping: from one of its layers to its end. */
typedef struct {
    const Node *first;
    double time_lost;
    bool is_reached;
} Tail;

typedef struct {
    Recipe *recipe;
    Arena arena;
    size_t *sets;    /* of node ids */
    Region *regions; /* at their leaders */
    Tail *tails;     /* likewise */
} Estimate;

static void join_region(Estimate *estimate, const Node *node)
{
    const Recipe *recipe = estimate->recipe;
    estimate->sets[node->id] = node->id;
    estimate->regions[node->id] = (Region){0};
    for (size_t i = 0; i < node->input_count; i++)
        if (recipe_reads_integer(recipe, node, i) && recipe_writes_integer(recipe, node->inputs[i]))
            sets_unite(estimate->sets, node->inputs[i]->producer->id, node->id);
    /* A split head's feeder writes floats for its sake, so the two stay or go together. */
    const Node *feeder = split_head_feeder(recipe, node);
    if (feeder && reads_integers(recipe, feeder) && reads_integers(recipe, node))
        sets_unite(estimate->sets, feeder->id, node->id);
}

static size_t leader_of(const Estimate *estimate, const Node *node)
{
    return set_leader(estimate->sets, node->id);
}

static bool is_slow(const Region *region, const Target *target)
{
    double speedup = target->saturates ? LEAST_SPEEDUP_ON_SLOWEST : LEAST_SPEEDUP;
    return !region->is_forced &&
           (region->float_time + region_time_lost(region)) * speedup > region->float_time;
}

static void time_regions(Estimate *estimate)
{
    const Recipe *recipe = estimate->recipe;
    FOR_EACH_PLANNED_NODE(node, recipe->prepared)
        join_region(estimate, node);
    FOR_EACH_PLANNED_NODE(node, recipe->prepared)
        if (reads_integers(recipe, node))
            region_add_node(&estimate->regions[leader_of(estimate, node)], recipe, node);
}

static bool is_worth_choosing(const Estimate *estimate)
{
    double lost = 0, weights = 0;
    FOR_EACH_PLANNED_NODE(node, estimate->recipe->prepared) {
        Layer layer;
        lost += MAX(region_time_lost(&estimate->regions[node->id]), 0);
        weights += layer_of(&layer, node) ? (double)layer.weight->count : 0;
    }
    return weights >= FEWEST_WEIGHTS || lost >= LEAST_NANOSECONDS;
}

static bool is_layer(const Recipe *recipe, const Node *node)
{
    return notes_of(recipe->prepared, node)->kind == KIND_LAYER;
}

/* The first layers, with large maps of few channels, often lose what the later ones gain. */
static void find_tails(Estimate *estimate)
{
    const Recipe *recipe = estimate->recipe;
    const Target *target = recipe->options->target;
    for (size_t id = 0; id < recipe->prepared->model->nodes.count; id++)
        estimate->tails[id].is_reached = !is_slow(&estimate->regions[id], target);
    FOR_EACH_PLANNED_NODE(node, recipe->prepared) {
        Region *rest = &estimate->regions[leader_of(estimate, node)];
        Tail *tail = &estimate->tails[leader_of(estimate, node)];
        if (!reads_integers(recipe, node) || tail->is_reached)
            continue;
        if (is_layer(recipe, node) && !is_slow(rest, target) &&
            region_time_lost(rest) < tail->time_lost)
            *tail = (Tail){.first = node, .time_lost = region_time_lost(rest)};
        region_remove_first_node(rest, recipe, node);
    }
}

static void compute_in_float(Recipe *recipe, const Node *node)
{
    *node_choice(recipe, node) = is_layer(recipe, node)
                                     ? (NodeChoice){PRECISION_WEIGHTS, .reason = FLOAT_NO_FASTER}
                                     : (NodeChoice){.reason = FLOAT_ISOLATED};
}

/* One between floats is a region of its own, and is judged as such. */
static bool is_slow_layer(const Recipe *recipe, const Node *node)
{
    if (follows_integers(recipe, node))
        return layer_time_lost(recipe, node) > 0;
    /* Who turns float ends off wants an integer stem, unless its whole region is slow. */
    bool is_wanted = !takes_step(recipe->options, STEP_FLOAT_ENDS) && is_first_conv(node);
    return !is_wanted && node_choice(recipe, node)->writes_integers &&
           layer_time_lost(recipe, node) > 0;
}

/* With those that were on integers only because they follow one of them. */
static void drop_slow_nodes(Recipe *recipe)
{
    FOR_EACH_PLANNED_NODE(node, recipe->prepared) {
        if (!reads_integers(recipe, node) || notes_of(recipe->prepared, node)->is_forced)
            continue;
        if (is_layer(recipe, node) ? is_slow_layer(recipe, node) : !follows_integers(recipe, node))
            compute_in_float(recipe, node);
        else if (ort_transposes_bytes_slowly(recipe->prepared->facts, node))
            *node_choice(recipe, node) = (NodeChoice){.reason = FLOAT_SLOW_ON_BYTES};
    }
}

static void drop_slow_regions(Estimate *estimate)
{
    Recipe *recipe = estimate->recipe;
    time_regions(estimate);
    if (!is_worth_choosing(estimate))
        return;
    drop_slow_nodes(recipe);
    time_regions(estimate);
    find_tails(estimate);
    FOR_EACH_PLANNED_NODE(node, recipe->prepared) {
        Tail *tail = &estimate->tails[leader_of(estimate, node)];
        tail->is_reached |= node == tail->first;
        if (reads_integers(recipe, node) && !tail->is_reached)
            compute_in_float(recipe, node);
    }
    NodeList heads = cheap_separable_heads(&estimate->arena, recipe);
    for (size_t i = 0; i < heads.count; i++)
        compute_in_float(recipe, heads.items[i]);
}

/* Who asks for integer operators, or for another type, has a reason other than these kernels. */
static bool may_choose(const QuantOptions *options)
{
    return takes_step(options, STEP_CHOOSE_FORMS) && options->target->has_mlas_kernels &&
           options->form == form_at(0) && options->activation == options->target->activation;
}

void recipe_drop_slow_regions(Recipe *recipe)
{
    if (!may_choose(recipe->options))
        return;
    size_t count = recipe->prepared->model->nodes.count;
    Estimate estimate = {.recipe = recipe};
    estimate.sets = ARENA_ARRAY(&estimate.arena, size_t, count);
    estimate.regions = ARENA_ARRAY(&estimate.arena, Region, count);
    estimate.tails = ARENA_ARRAY(&estimate.arena, Tail, count);
    if (!estimate.arena.failed)
        drop_slow_regions(&estimate);
    recipe->arena.failed |= estimate.arena.failed;
    arena_free(&estimate.arena);
}

NodeChoice recurrent_choice(const Recipe *recipe, const Node *node)
{
    if (!ort_has_dynamic_recurrent_kernel(node))
        return (NodeChoice){PRECISION_WEIGHTS, .reason = FLOAT_NO_KERNEL};
    const Tensor *on_input = node->inputs[1]->initializer, *on_state = node->inputs[2]->initializer;
    double weights = (double)(on_input->count + on_state->count);
    Workload step = {.multiply_adds = weights,
                     .elements = (double)(on_state->dims[0] * on_state->dims[2])};
    const Target *target = recipe->options->target;
    bool is_faster = LEAST_SPEEDUP * kernel_nanoseconds(target, TIME_INTEGER_LSTM, step) <
                     kernel_nanoseconds(target, TIME_FLOAT_LSTM, step);
    return is_faster || !may_choose(recipe->options)
               ? (NodeChoice){.precision = PRECISION_DYNAMIC}
               : (NodeChoice){PRECISION_WEIGHTS, .reason = FLOAT_NO_FASTER};
}
