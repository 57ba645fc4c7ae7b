#include "quant/plan/region_time.h"

#include "target/kernel_times.h"
#include "target/ort_quirks.h"

static double time_of(const Recipe *recipe, TimedKernel kernel, Workload workload)
{
    return kernel_nanoseconds(recipe->options->target, kernel, workload);
}

static double pass_time(const Recipe *recipe, TimedKernel kernel, const Value *value)
{
    return time_of(recipe, kernel,
                   (Workload){.calls = 1, .elements = value_elements(recipe, value)});
}

static void time_layer(Region *region, const Recipe *recipe, const Node *node, const Layer *layer)
{
    double written = value_elements(recipe, node->outputs[0]);
    Workload workload = {1, written * (double)layer->layout.length,
                         (value_elements(recipe, node->inputs[0]) + written) / 2,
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
    } else if (ort_has_arithmetic_kernel(node)) {
        region->float_time += pass_time(recipe, TIME_FLOAT_ARITHMETIC, node->inputs[0]);
        region->integer_time += pass_time(recipe, TIME_INTEGER_ARITHMETIC, node->inputs[0]);
    }
}

/* Each way over a border is half of the pair that was timed. */
void region_add_border(Region *region, const Recipe *recipe, const Value *value)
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
            region_add_border(region, recipe, node->outputs[i]);
}

void region_add_node(Region *region, const Recipe *recipe, const Node *node)
{
    time_node(region, recipe, node);
    time_exits(region, recipe, node);
    for (size_t i = 0; i < node->input_count; i++)
        if (pays_for_input(recipe, node, i) && !recipe_writes_integer(recipe, node->inputs[i]))
            region_add_border(region, recipe, node->inputs[i]);
}

void region_remove_first_node(Region *region, const Recipe *recipe, const Node *node)
{
    Region own = {0};
    time_node(&own, recipe, node);
    time_exits(&own, recipe, node);
    for (size_t i = 0; i < node->input_count; i++)
        if (pays_for_input(recipe, node, i))
            region_add_border(&own, recipe, node->inputs[i]);
    region->float_time -= own.float_time;
    region->integer_time -= own.integer_time;
    region->layout_time -= own.layout_time;
    for (size_t i = 0; i < node->output_count && node_choice(recipe, node)->writes_integers; i++) {
        if (!node->outputs[i])
            continue;
        FOR_EACH_USE(use, node->outputs[i])
            if (pays_for_input(recipe, use->node, use->index))
                region_add_border(region, recipe, node->outputs[i]);
    }
}

double region_time_lost(const Region *region)
{
    return region->integer_time + (region->has_conv ? region->layout_time : 0) - region->float_time;
}
