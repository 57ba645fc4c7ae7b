#include "quant/forms/qdq_writer.h"

#include <math.h>

#include "analysis/flow/quantized.h"
#include "base/memory.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "quant/forms/conversions.h"
#include "quant/forms/qdq_factors.h"
#include "quant/forms/qdq_layers.h"
#include "quant/ort/fences.h"

#define CLIP_TOLERANCE 1e-5F

static ElementType activation_type(const Writer *writer)
{
    return writer->recipe->options->activation;
}

static Encoding encoding_of(Writer *writer, const Builder *builder, const Value *value)
{
    const ValueChoice *choice = value_choice(writer->recipe, value);
    return encoding_for(&writer->shared[choice->leader], builder, choice->grid);
}

/* The name passes to the DQ's output, so every reader and the graph's outputs stay as they are. */
static void round_for_all(Writer *writer, const Builder *builder, const Value *value)
{
    Value *copy = cloned_value(writer, value);
    Value *unrounded = named_value(builder, "unrounded");
    if (!unrounded)
        return;
    node_set_output(copy->producer, copy->output_index, unrounded);
    Encoding encoding = encoding_of(writer, builder, value);
    Value *integers = quantize_into(builder, unrounded, encoding);
    dequantize_into(builder, copy, integers, encoding);
    FOR_EACH_USE(use, value)
        if (node_has_trait(use->node, OP_READS_SHAPE))
            node_set_input(cloned_node(writer, use->node), use->index, integers);
}

static Value *round_constant(Writer *writer, const Builder *builder, const Value *value)
{
    const Tensor *real = value->initializer;
    Grid grid = value_choice(writer->recipe, value)->grid;
    IntegerLimits limits = integer_limits(activation_type(writer));
    Tensor *integers =
        tensor_new(&writer->model->arena, activation_type(writer), real->rank, real->dims);
    for (size_t i = 0; integers && i < real->count; i++) {
        double level = rint(tensor_real(real, i) / grid.step) + (double)grid.zero_point;
        tensor_set_real(integers, i, fmin(fmax(level, limits.least), limits.greatest));
    }
    return build_constant(builder, "quantized", integers);
}

/* For those in one graph, since the runtime fuses nothing across a border. */
static void round_for_integer_readers(Writer *writer, const Value *value, const Graph *graph,
                                      Builder place)
{
    Builder *builder = &place;
    place.stem = cloned_value(writer, value)->name;
    if (value_choice(writer->recipe, value)->is_smoothed)
        place.stem = arena_printf(&writer->model->arena, "%s" SCALED_ENDING, value->name);
    Encoding encoding = encoding_of(writer, builder, value);
    Value *real = cloned_value(writer, value);
    if (value_choice(writer->recipe, value)->is_smoothed)
        real = multiply_by_factors(writer, builder, value, real);
    Value *integers = value->initializer ? round_constant(writer, builder, value)
                                         : quantize_into(builder, real, encoding);
    Value *rounded = dequantize_into(builder, NULL, integers, encoding);
    FOR_EACH_USE(use, value)
        if (use->node->graph == graph &&
            recipe_reads_integer(writer->recipe, use->node, use->index))
            node_set_input(cloned_node(writer, use->node), use->index, rounded);
}

static void write_value(Writer *writer, const Value *value, Node *before)
{
    if (!value || writer->model->arena.failed)
        return;
    mark_if_scaled(writer, value);
    const Value *copy = cloned_value(writer, value);
    Builder builder = {copy->graph, before, copy->name};
    if (recipe_writes_integer(writer->recipe, value)) {
        round_for_all(writer, &builder, value);
        restore_for_activation(writer, &builder, value);
    } else if (has_static_reader(writer->recipe, value)) {
        round_for_integer_readers(writer, value, value->graph, builder);
    }
}

static void write_outer_inputs(Writer *writer, const Node *node)
{
    Node *copy = cloned_node(writer, node);
    for (size_t i = 0; i < node->input_count; i++)
        if (recipe_reads_integer(writer->recipe, node, i) &&
            node->inputs[i]->graph != node->graph &&
            copy->inputs[i] == cloned_value(writer, node->inputs[i]))
            round_for_integer_readers(writer, node->inputs[i], node->graph, builder_before(copy));
}

/* A Relu or a Clip has nothing left to do when its input's range lies within its own. */
static bool is_absorbed(const Writer *writer, const Node *node)
{
    const Recipe *recipe = writer->recipe;
    const Activation *activation =
        activation_making(&recipe->prepared->activations, node_output(node, 0));
    if (activation->curve.kind != CURVE_CLIP || !node_choice(recipe, node)->writes_integers ||
        value_is_output(activation->output))
        return false;
    const ValueChoice *input = value_choice(recipe, activation->input);
    Extremes range = grid_range(input->grid);
    return input->leader == value_choice(recipe, activation->output)->leader &&
           range.least >= activation->curve.low * (1 + CLIP_TOLERANCE) &&
           range.greatest <= activation->curve.high * (1 + CLIP_TOLERANCE);
}

/* Its name goes on to what it read, which now holds the same. */
static void absorb(Writer *writer, const Node *node)
{
    Node *copy = cloned_node(writer, node);
    Value *output = copy->outputs[0], *input = copy->inputs[0];
    if (!input || !input->producer)
        return;
    mark_if_scaled(writer, node->outputs[0]);
    value_replace_uses_except(input, output, copy);
    node_set_output(input->producer, 0, output);
    node_remove(copy);
    value_remove(input);
}

static void write_node(Writer *writer, const Node *node)
{
    write_outer_inputs(writer, node);
    if (is_absorbed(writer, node)) {
        absorb(writer, node);
        return;
    }
    write_fences(writer, node);
    write_layer(writer, node);
    if (node_output(node, 0) &&
        value_is_gate(&writer->recipe->prepared->activations, node->outputs[0]))
        write_gate(writer, node);
    Node *last = write_rear_fence(writer, node);
    if (node_choice(writer->recipe, node)->reads_table)
        last = cloned_value(writer, node->outputs[0])->producer;
    Node *next = node_next(last);
    for (size_t i = 0; i < node->output_count; i++)
        write_value(writer, node->outputs[i], next);
}

static void write_graph(Writer *writer, const Graph *graph, Graph *copy)
{
    Node *first = copy->first;
    for (size_t i = 0; i < graph->inputs.count; i++)
        write_value(writer, graph->inputs.items[i].value, first);
    FOR_EACH_INITIALIZER(value, graph)
        if (!value->is_input)
            write_value(writer, value, first);
    FOR_EACH_NODE(node, graph)
        if (!writer->model->arena.failed)
            write_node(writer, node);
}

void write_conversions(Model *clone, const Recipe *recipe)
{
    Writer writer = {recipe, clone, .shared = memory_new(clone->values.count, sizeof(Encoding))};
    clone->arena.failed |= !writer.shared;
    GraphList copies = graph_list_deep(&clone->arena, clone->graph);
    for (size_t i = 0; i < copies.count && !clone->arena.failed; i++)
        write_graph(&writer, recipe->prepared->graphs.items[i], copies.items[i]);
    fence_float_products(&writer);
    factors_store(clone, &writer.factors);
    memory_free(writer.shared);
}
