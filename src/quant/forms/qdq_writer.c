#include "quant/forms/qdq_writer.h"

#include <math.h>

#include "analysis/flow/quantized.h"
#include "base/memory.h"
#include "ir/edit.h"
#include "ir/names.h"
#include "ir/query.h"
#include "quant/forms/qdq_layers.h"
#include "quant/ort/fences.h"
#include "quant/plan/scales.h"

#define CLIP_TOLERANCE 1e-5F

static ElementType activation_type(const Writer *writer)
{
    return writer->recipe->options->activation;
}

static Encoding encoding_for(Encoding *made, const Builder *builder, Grid grid)
{
    if (!made->scale) {
        made->scale = build_scalar(builder, "scale", ELEMENT_FLOAT, grid.step);
        made->zero_point = build_scalar(builder, "zero_point", grid.type, (double)grid.zero_point);
    }
    return *made;
}

static Encoding encoding_of(Writer *writer, const Builder *builder, const Value *value)
{
    const ValueChoice *choice = value_choice(writer->recipe, value);
    return encoding_for(&writer->shared[choice->leader], builder, choice->grid);
}

static Value *named_value(const Builder *builder, const char *role)
{
    Model *model = builder->graph->model;
    return value_new(builder->graph, fresh_value_name(model, "%s_%s", builder->stem, role));
}

static Value *quantize_into(const Builder *builder, Value *real, Encoding encoding)
{
    Value *integers = named_value(builder, "quantized");
    node_set_output(
        build_node(builder, "QuantizeLinear", VALUES(real, encoding.scale, encoding.zero_point)), 0,
        integers);
    return integers;
}

/* With no `output`, it makes one. */
static Value *dequantize_into(const Builder *builder, Value *output, Value *integers,
                              Encoding encoding)
{
    if (!output)
        output = named_value(builder, "dequantized");
    Node *node = build_node(builder, "DequantizeLinear",
                            VALUES(integers, encoding.scale, encoding.zero_point));
    node_set_output(node, 0, output);
    return output;
}

/* A constant that broadcasts along the channels of `value`. */
static Tensor *channel_constant(Writer *writer, const Value *value, ElementType type, bool is_gate)
{
    const PreparedModel *prepared = writer->recipe->prepared;
    int64_t channels = (int64_t)value_choice(writer->recipe, value)->channels;
    if (source_of(&prepared->statistics, value).tensor->axis == AXIS_LAST)
        return tensor_new(&writer->model->arena, type, 1, &channels);
    const Fact *fact = fact_of(prepared->facts, value);
    int64_t dims[MAX_RANK] = {0};
    for (size_t axis = 0; axis < fact->rank; axis++)
        dims[axis] = axis == 1 ? channels : 1;
    if (is_gate)
        dims[fact->rank - 1] *= gate_repeats(writer->recipe, value, (size_t)channels);
    return tensor_new(&writer->model->arena, type, fact->rank, dims);
}

/* ONNX Runtime would turn a Mul after a float Conv into another, slower Conv. */
static Value *multiply_by_factors(Writer *writer, const Builder *builder, const Value *value,
                                  Value *operand)
{
    const float *factors = value_choice(writer->recipe, value)->factors;
    Tensor *constant = channel_constant(writer, value, ELEMENT_FLOAT, false);
    for (size_t i = 0; constant && i < constant->count; i++)
        tensor_set_real(constant, i, 1 / factors[i]);
    return BUILD(builder, "Div", operand, build_constant(builder, "divisors", constant));
}

static Value *undo_factors(Writer *writer, const Builder *builder, const Value *value,
                           Value *operand)
{
    const ValueChoice *choice = value_choice(writer->recipe, value);
    int32_t zero = integer_limits(activation_type(writer)).least;
    Tensor *levels = channel_constant(writer, value, activation_type(writer), true);
    for (size_t i = 0; levels && i < levels->count; i++) {
        float factor = choice->factors[i / (levels->count / choice->channels)];
        tensor_set_int(levels, i, zero + lroundf(GATE_LEVELS / factor));
    }
    Builder shared = {builder->graph, builder->before, "gate_factors"};
    Encoding encoding = encoding_for(&writer->gate_constant, &shared,
                                     grid_make(activation_type(writer), 1.0F / GATE_LEVELS, zero));
    Builder constant = *builder;
    constant.stem = arena_printf(&writer->model->arena, "%s_factors", builder->stem);
    Value *inverses =
        dequantize_into(&constant, NULL, build_constant(&constant, "quantized", levels), encoding);

    shared.stem = "gate_input";
    encoding = encoding_for(&writer->gate_input, &shared, gate_input_grid(writer->recipe->options));
    Value *product = BUILD(builder, "Mul", operand, inverses);
    return dequantize_into(builder, NULL, quantize_into(builder, product, encoding), encoding);
}

/* With x stored as fx, f SiLU(x) is fx Sigmoid(x): only the Sigmoid needs x as it was. */
static void write_gate(Writer *writer, const Node *sigmoid)
{
    const Value *input = sigmoid->inputs[0];
    if (!recipe_own_factors(writer->recipe, input))
        return;
    Node *copy = cloned_node(writer, sigmoid);
    Builder builder = builder_before(copy);
    builder.stem = arena_printf(&writer->model->arena, "%s_input", node_label(sigmoid));
    node_set_input(copy, 0, undo_factors(writer, &builder, input, copy->inputs[0]));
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

static void round_for_integer_readers(Writer *writer, const Builder *builder, const Value *value)
{
    Encoding encoding = encoding_of(writer, builder, value);
    Value *real = cloned_value(writer, value);
    if (value_choice(writer->recipe, value)->is_smoothed)
        real = multiply_by_factors(writer, builder, value, real);
    Value *integers = value->initializer ? round_constant(writer, builder, value)
                                         : quantize_into(builder, real, encoding);
    Value *rounded = dequantize_into(builder, NULL, integers, encoding);
    FOR_EACH_USE(use, value)
        if (recipe_reads_integer(writer->recipe, use->node, use->index))
            node_set_input(cloned_node(writer, use->node), use->index, rounded);
}

static ChannelFactors factors_of(const Recipe *recipe, const Value *value)
{
    const PreparedModel *prepared = recipe->prepared;
    const ValueChoice *choice = value_choice(recipe, value);
    bool is_last = source_of(&prepared->statistics, value).tensor->axis == AXIS_LAST;
    int64_t axis = is_last ? -1 : 1 - (int64_t)fact_of(prepared->facts, value)->rank;
    return (ChannelFactors){axis, choice->channels, choice->factors};
}

/* Tools pair tensors and nodes by name, and these no longer hold what their names stood for. */
static void mark_if_scaled(Writer *writer, const Value *value)
{
    if (!recipe_own_factors(writer->recipe, value))
        return;
    Model *model = writer->model;
    Value *copy = cloned_value(writer, value);
    value_rename(copy, fresh_value_name(model, "%s" SCALED_ENDING, value->name));
    factors_add(&writer->factors, copy->name, factors_of(writer->recipe, value));
    if (same_string(cloned_node(writer, value->producer)->name, value->producer->name))
        node_rename(cloned_node(writer, value->producer),
                    fresh_node_name(model, "%s" SCALED_ENDING, value->producer->name));
}

static void write_value(Writer *writer, const Value *value, Node *before)
{
    if (!value || writer->model->arena.failed)
        return;
    mark_if_scaled(writer, value);
    Builder builder = {writer->model->graph, before, cloned_value(writer, value)->name};
    if (value_choice(writer->recipe, value)->is_smoothed)
        builder.stem = arena_printf(&writer->model->arena, "%s" SCALED_ENDING, value->name);
    if (recipe_writes_integer(writer->recipe, value))
        round_for_all(writer, &builder, value);
    else if (value_choice(writer->recipe, value)->is_quantized)
        round_for_integer_readers(writer, &builder, value);
}

/* A Relu or a Clip has nothing left to do when its input's range lies within its own. */
static bool is_absorbed(const Writer *writer, const Node *node)
{
    const Recipe *recipe = writer->recipe;
    Activation activation = activation_making(node_output(node, 0));
    if (activation.curve.kind != CURVE_CLIP || !node_choice(recipe, node)->writes_integers ||
        value_is_output(activation.output))
        return false;
    const ValueChoice *input = value_choice(recipe, activation.input);
    Extremes range = grid_range(input->grid);
    return input->leader == value_choice(recipe, activation.output)->leader &&
           range.least >= activation.curve.low * (1 + CLIP_TOLERANCE) &&
           range.greatest <= activation.curve.high * (1 + CLIP_TOLERANCE);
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
    if (is_absorbed(writer, node)) {
        absorb(writer, node);
        return;
    }
    write_fences(writer, node);
    write_layer(writer, node);
    if (node_is(node, "Sigmoid") && node_input(node, 0))
        write_gate(writer, node);
    Node *last = cloned_node(writer, node);
    if (node_choice(writer->recipe, node)->reads_table)
        last = cloned_value(writer, node->outputs[0])->producer;
    Node *next = node_next(last);
    for (size_t i = 0; i < node->output_count; i++)
        write_value(writer, node->outputs[i], next);
}

void write_conversions(Model *clone, const Recipe *recipe)
{
    const Graph *graph = recipe->prepared->model->graph;
    Writer writer = {recipe, clone, .shared = memory_new(clone->values.count, sizeof(Encoding))};
    clone->arena.failed |= !writer.shared;
    Node *first = clone->graph->first;
    for (size_t i = 0; i < graph->inputs.count; i++)
        write_value(&writer, graph->inputs.items[i].value, first);
    FOR_EACH_INITIALIZER(value, graph)
        if (!value->is_input)
            write_value(&writer, value, first);
    FOR_EACH_PLANNED_NODE(node, recipe->prepared)
        if (!clone->arena.failed)
            write_node(&writer, node);
    factors_store(clone, &writer.factors);
    memory_free(writer.shared);

    FOR_EACH_INITIALIZER(value, clone->graph)
        if (!value_is_read(value) && !value->is_input)
            value_remove(value);
}
