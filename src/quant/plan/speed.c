#include "quant/plan/speed.h"

#include "quant/ort/head_split.h"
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

enum { MAP_RANK = 4 };

/* Static nodes that hand integers to each other. */
typedef struct {
    double float_time, integer_time;
    double layout_time; /* at its borders, which only a Conv needs */
    double weights;
    bool has_conv, is_forced;
} Region;

/* The part of a slow region that is still worth keeping: from one of its layers to its end. */
typedef struct {
    const Node *first;
    double time_lost;
    bool is_reached;
} Tail;

typedef struct {
    Recipe *recipe;
    size_t *sets;    /* of node ids */
    Region *regions; /* at their leaders */
    Tail *tails;     /* likewise */
} Estimate;

static double time_of(const Recipe *recipe, TimedKernel kernel, Workload workload)
{
    return kernel_nanoseconds(recipe->options->target, kernel, workload);
}

/* In one run. Calibration's count also holds for free sizes, and for the turns of a loop. */
static double elements_of(const Recipe *recipe, const Value *value)
{
    Source source = source_of(recipe->prepared, value);
    return source_count(&source) / (double)MAX(recipe->prepared->statistics.sample_count, 1);
}

static double pass_time(const Recipe *recipe, TimedKernel kernel, const Value *value)
{
    return time_of(recipe, kernel, (Workload){.calls = 1, .elements = elements_of(recipe, value)});
}

static void join_region(Estimate *estimate, const Node *node)
{
    const Recipe *recipe = estimate->recipe;
    estimate->sets[node->id] = node->id;
    for (size_t i = 0; i < node->input_count; i++)
        if (recipe_reads_integer(recipe, node, i) && recipe_writes_integer(recipe, node->inputs[i]))
            sets_unite(estimate->sets, node->inputs[i]->producer->id, node->id);
    /* A split head's feeder writes floats for its sake, so the two stay or go together. */
    const Node *feeder = split_head_feeder(recipe, node);
    if (feeder && reads_integers(recipe, feeder) && reads_integers(recipe, node))
        sets_unite(estimate->sets, feeder->id, node->id);
}

static void time_layer(Region *region, const Recipe *recipe, const Node *node, const Layer *layer)
{
    double written = elements_of(recipe, node->outputs[0]);
    Workload workload = {1, written * (double)layer->layout.length,
                         (elements_of(recipe, node->inputs[0]) + written) / 2,
                         (double)layer->weight->count};
    TimedKernel in_float = TIME_FLOAT_MATRIX, on_integers = TIME_INTEGER_MATRIX;
    if (node_is(node, "Conv")) {
        bool is_depthwise = !layer->layout.has_pairs, is_map = layer->weight->rank == MAP_RANK;
        in_float = !is_map        ? TIME_PLAIN_CONV
                   : is_depthwise ? TIME_FLOAT_DEPTHWISE
                                  : TIME_BLOCKED_CONV;
        on_integers = is_depthwise ? TIME_INTEGER_DEPTHWISE : TIME_INTEGER_CONV;
        if (!node_choice(recipe, node)->writes_integers && layer->layout.taps > 1)
            on_integers = in_float;
        region->has_conv = true;
    } else if (!ort_has_layer_kernel(node)) {
        on_integers = in_float;
    }
    region->float_time += time_of(recipe, in_float, workload);
    region->integer_time += time_of(recipe, on_integers, workload);
}

static void time_node(Region *region, const Recipe *recipe, const Node *node)
{
    const NodeNotes *notes = notes_of(recipe->prepared, node);
    Layer layer;
    region->is_forced |= notes->is_forced;
    if (layer_of(&layer, node)) {
        time_layer(region, recipe, node, &layer);
        region->weights += (double)layer.weight->count;
    } else if (ort_has_arithmetic_kernel(node)) {
        region->float_time += pass_time(recipe, TIME_FLOAT_ARITHMETIC, node->inputs[0]);
        region->integer_time += pass_time(recipe, TIME_INTEGER_ARITHMETIC, node->inputs[0]);
    }
}

/* Each way over a border is half of the pair that was timed. */
static void time_border(Region *region, const Recipe *recipe, const Value *value)
{
    region->integer_time += pass_time(recipe, TIME_CONVERSION, value) / 2;
    region->layout_time += pass_time(recipe, TIME_LAYOUT_CHANGE, value) / 2;
}

static bool has_float_reader(const Recipe *recipe, const Value *value)
{
    FOR_EACH_USE(use, value)
        if (!reads_integers(recipe, use->node) && !node_has_trait(use->node, OP_READS_SHAPE))
            return true;
    return value_is_output(value);
}

/* A matrix kernel's own time includes its Q. */
static bool pays_for_input(const Recipe *recipe, const Node *node, size_t index)
{
    return recipe_reads_integer(recipe, node, index) && !ort_kernel_writes_floats(node);
}

static void time_exits(Region *region, const Recipe *recipe, const Node *node)
{
    for (size_t i = 0; i < node->output_count && node_choice(recipe, node)->writes_integers; i++)
        if (node->outputs[i] && has_float_reader(recipe, node->outputs[i]))
            time_border(region, recipe, node->outputs[i]);
}

static void add_node(Region *region, const Recipe *recipe, const Node *node)
{
    time_node(region, recipe, node);
    time_exits(region, recipe, node);
    for (size_t i = 0; i < node->input_count; i++)
        if (pays_for_input(recipe, node, i) && !recipe_writes_integer(recipe, node->inputs[i]))
            time_border(region, recipe, node->inputs[i]);
}

/* The border moves from the inputs of the region's first node to its outputs. */
static void remove_first_node(Region *region, const Recipe *recipe, const Node *node)
{
    Region own = {0};
    time_node(&own, recipe, node);
    time_exits(&own, recipe, node);
    for (size_t i = 0; i < node->input_count; i++)
        if (pays_for_input(recipe, node, i))
            time_border(&own, recipe, node->inputs[i]);
    region->float_time -= own.float_time;
    region->integer_time -= own.integer_time;
    region->layout_time -= own.layout_time;
    for (size_t i = 0; i < node->output_count && node_choice(recipe, node)->writes_integers; i++) {
        if (!node->outputs[i])
            continue;
        FOR_EACH_USE(use, node->outputs[i])
            if (pays_for_input(recipe, use->node, use->index))
                time_border(region, recipe, node->outputs[i]);
    }
}

static size_t leader_of(const Estimate *estimate, const Node *node)
{
    return set_leader(estimate->sets, node->id);
}

static double time_lost(const Region *region)
{
    return region->integer_time + (region->has_conv ? region->layout_time : 0) - region->float_time;
}

static bool is_slow(const Region *region, const Target *target)
{
    double speedup = target->saturates ? LEAST_SPEEDUP_ON_SLOWEST : LEAST_SPEEDUP;
    return !region->is_forced &&
           (region->float_time + time_lost(region)) * speedup > region->float_time;
}

static void time_regions(Estimate *estimate)
{
    const Recipe *recipe = estimate->recipe;
    FOR_EACH_PLANNED_NODE(node, recipe->prepared)
        join_region(estimate, node);
    FOR_EACH_PLANNED_NODE(node, recipe->prepared)
        if (reads_integers(recipe, node))
            add_node(&estimate->regions[leader_of(estimate, node)], recipe, node);
}

static bool is_worth_choosing(const Estimate *estimate)
{
    double lost = 0, weights = 0;
    for (size_t id = 0; id < estimate->recipe->prepared->model->nodes.count; id++) {
        lost += MAX(time_lost(&estimate->regions[id]), 0);
        weights += estimate->regions[id].weights;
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
        if (is_layer(recipe, node) && !is_slow(rest, target) && time_lost(rest) < tail->time_lost)
            *tail = (Tail){.first = node, .time_lost = time_lost(rest)};
        remove_first_node(rest, recipe, node);
    }
}

static void drop_slow_regions(Estimate *estimate)
{
    Recipe *recipe = estimate->recipe;
    time_regions(estimate);
    if (!is_worth_choosing(estimate))
        return;
    find_tails(estimate);
    FOR_EACH_PLANNED_NODE(node, recipe->prepared) {
        Tail *tail = &estimate->tails[leader_of(estimate, node)];
        tail->is_reached |= node == tail->first;
        if (reads_integers(recipe, node) && !tail->is_reached)
            *node_choice(recipe, node) =
                is_layer(recipe, node) ? (NodeChoice){PRECISION_WEIGHTS, .reason = FLOAT_NO_FASTER}
                                       : (NodeChoice){.reason = FLOAT_ISOLATED};
    }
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
    Arena arena = {0};
    Estimate estimate = {recipe, ARENA_ARRAY(&arena, size_t, count),
                         ARENA_ARRAY(&arena, Region, count), ARENA_ARRAY(&arena, Tail, count)};
    if (!arena.failed)
        drop_slow_regions(&estimate);
    recipe->arena.failed |= arena.failed;
    arena_free(&arena);
}

NodeChoice recurrent_choice(const Recipe *recipe, const Node *node)
{
    if (!ort_has_dynamic_recurrent_kernel(node))
        return (NodeChoice){PRECISION_WEIGHTS, .reason = FLOAT_NO_KERNEL};
    const Tensor *on_input = node->inputs[1]->initializer, *on_state = node->inputs[2]->initializer;
    double weights = (double)(on_input->count + on_state->count);
    Workload step = {.multiply_adds = weights,
                     .elements = (double)(on_state->dims[0] * on_state->dims[2])};
    bool is_faster = LEAST_SPEEDUP * time_of(recipe, TIME_INTEGER_LSTM, step) <
                     time_of(recipe, TIME_FLOAT_LSTM, step);
    return is_faster || !may_choose(recipe->options)
               ? (NodeChoice){.precision = PRECISION_DYNAMIC}
               : (NodeChoice){PRECISION_WEIGHTS, .reason = FLOAT_NO_FASTER};
}
