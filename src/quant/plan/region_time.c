#include "quant/plan/region_time.h"

#include "quant/ort/projection.h"
#include "target/conv_kernels.h"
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

static ConvSize conv_size(const Layer *layer, double written, double elements)
{
    return (ConvSize){.groups = layer->groups,
                      .depth = layer->depth,
                      .outputs = layer->outputs / layer->groups,
                      .taps = layer->layout.taps,
                      .is_map = layer->weight->rank == MAP_RANK,
                      .positions = written / (double)layer->outputs,
                      .elements = elements};
}

/* A static layer without an integer kernel computes in float, from weights that a DQ converts. */
static double converting_time(const Recipe *recipe, TimedKernel kernel, Workload workload)
{
    Workload weights = {.calls = 1, .elements = workload.weights};
    return time_of(recipe, kernel, workload) + time_of(recipe, TIME_CONVERSION, weights) / 2;
}

static void time_conv(Region *region, const Recipe *recipe, const Node *node, const ConvSize *size)
{
    Workload workload = conv_workload(size);
    Layer layer;
    region->has_conv = true;
    region->float_time +=
        time_of(recipe, float_conv_kernel(recipe->options->target, size), workload);
    if (node_choice(recipe, node)->writes_integers)
        region->integer_time += time_of(recipe, integer_conv_kernel(size), workload);
    else if (projection_of(&layer, node)) /* its Gemm also reads straight from the map */
        region->integer_time += time_of(recipe, TIME_PACKED_CONV, workload);
    else
        region->integer_time += converting_time(recipe, plain_conv_kernel(size), workload);
}

static void time_layer(Region *region, const Recipe *recipe, const Node *node, const Layer *layer)
{
    double written = value_elements(recipe, node->outputs[0]);
    double elements = (value_elements(recipe, node->inputs[0]) + written) / 2;
    if (node_is(node, "Conv")) {
        ConvSize size = conv_size(layer, written, elements);
        time_conv(region, recipe, node, &size);
        return;
    }
    Workload workload = {
        .calls = 1, written * (double)layer->layout.length, elements, (double)layer->weight->count};
    region->float_time += time_of(recipe, TIME_FLOAT_MATRIX, workload);
    region->integer_time += ort_has_layer_kernel(node)
                                ? time_of(recipe, TIME_INTEGER_MATRIX, workload)
                                : converting_time(recipe, TIME_FLOAT_MATRIX, workload);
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

double layer_time_lost(const Recipe *recipe, const Node *node)
{
    Region own = {0}, borders = {0};
    time_node(&own, recipe, node);
    borders.has_conv = own.has_conv;
    if (recipe_writes_integer(recipe, node->inputs[0])) {
        region_add_border(&borders, recipe, node->inputs[0]);
        borders.integer_time += pass_time(recipe, TIME_FLOAT_ARITHMETIC, node->inputs[0]);
    }
    if (node_choice(recipe, node)->writes_integers)
        region_add_border(&borders, recipe, node->outputs[0]);
    return region_time_lost(&own) - region_time_lost(&borders);
}
