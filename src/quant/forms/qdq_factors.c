#include "quant/forms/qdq_factors.h"

#include <math.h>

#include "ir/attribute.h"
#include "ir/edit.h"
#include "ir/names.h"
#include "quant/forms/conversions.h"
#include "quant/plan/gate.h"
#include "quant/plan/scales.h"

/* A constant that broadcasts along the channels of `value`. */
static Tensor *channel_constant(Writer *writer, const Value *value, ElementType type)
{
    const PreparedModel *prepared = writer->recipe->prepared;
    int64_t channels = (int64_t)value_choice(writer->recipe, value)->channels;
    if (source_of(prepared, value).axis == AXIS_LAST)
        return tensor_new(&writer->model->arena, type, 1, &channels);
    const Fact *fact = fact_of(prepared->facts, value);
    int64_t dims[MAX_RANK] = {0};
    for (size_t axis = 0; axis < fact->rank; axis++)
        dims[axis] = axis == 1 ? channels : 1;
    return tensor_new(&writer->model->arena, type, fact->rank, dims);
}

/*
 * ONNX Runtime would turn a Mul after a float Conv into another, slower Conv. It would also take
 * one before a spelled-out Gelu for a part of that, and then not fuse it.
 */
static Value *scale_channels(Writer *writer, const Builder *builder, const Value *value,
                             Value *operand, bool undoes_factors)
{
    const float *factors = value_choice(writer->recipe, value)->factors;
    Tensor *divisors = channel_constant(writer, value, ELEMENT_FLOAT);
    for (size_t i = 0; divisors && i < divisors->count; i++)
        tensor_set_real(divisors, i, undoes_factors ? factors[i] : 1 / factors[i]);
    return BUILD(builder, "Div", operand, build_constant(builder, "divisors", divisors));
}

Value *multiply_by_factors(Writer *writer, const Builder *builder, const Value *value,
                           Value *operand)
{
    return scale_channels(writer, builder, value, operand, false);
}

void restore_for_activation(Writer *writer, const Builder *builder, const Value *value)
{
    const Recipe *recipe = writer->recipe;
    const float *factors = recipe_own_factors(recipe, value);
    if (!factors ||
        !activation_needs_true_values(activation_after(&recipe->prepared->activations, value)))
        return;
    Value *copy = cloned_value(writer, value);
    Value *restored = scale_channels(writer, builder, value, copy, true);
    if (restored)
        value_replace_uses_except(copy, restored, restored->producer);
}

static UnitWeight unit_weight(Writer *writer, const Builder *builder, int64_t channels)
{
    for (size_t i = 0; i < writer->unit_weights.count; i++) {
        UnitWeight made = writer->unit_weights.items[i];
        if (made.ones->graph == builder->graph && made.ones->initializer->dims[0] == channels)
            return made;
    }
    Arena *arena = &writer->model->arena;
    Tensor *ones = tensor_new(arena, ELEMENT_INT8, MAP_RANK, (const int64_t[]){channels, 1, 1, 1});
    if (ones)
        memset(tensor_data(ones), 1, ones->count);
    Builder shared = {builder->graph, builder->before, "gate_weight"};
    UnitWeight made = {
        build_constant(&shared, "quantized", ones),
        build_constant(&shared, "zero_point", tensor_new(arena, ELEMENT_INT8, 1, &channels))};
    if (!arena->failed)
        VECTOR_PUSH(arena, &writer->unit_weights, made);
    return made;
}

/* Its integers are all 1, and its scales undo the factors. */
static Value *gate_weight(Writer *writer, const Builder *builder, const Value *value)
{
    const ValueChoice *choice = value_choice(writer->recipe, value);
    int64_t channels = (int64_t)choice->channels;
    UnitWeight unit = unit_weight(writer, builder, channels);
    Tensor *scales = tensor_new(&writer->model->arena, ELEMENT_FLOAT, 1, &channels);
    for (size_t i = 0; scales && i < scales->count; i++)
        tensor_set_real(scales, i, 1 / choice->factors[i]);
    Encoding encoding = {.scale = build_constant(builder, "scale", scales),
                         .zero_point = unit.zeros};
    Value *weight = dequantize_into(builder, NULL, unit.ones, encoding);
    node_set_int(producer_of(weight), "axis", 0);
    return weight;
}

static Value *gate_multiplier(Writer *writer, const Builder *builder, const Value *value)
{
    const ValueChoice *choice = value_choice(writer->recipe, value);
    ElementType type = writer->recipe->options->activation;
    int32_t zero = integer_limits(type).least;
    Tensor *levels = channel_constant(writer, value, type);
    for (size_t i = 0; levels && i < levels->count; i++)
        tensor_set_int(levels, i, zero + lroundf(GATE_LEVELS / choice->factors[i]));
    Builder shared = {builder->graph, builder->before, "gate_factors"};
    Encoding encoding =
        encoding_for(&writer->gate_constant, &shared, grid_make(type, 1.0F / GATE_LEVELS, zero));
    Value *integers = build_constant(builder, "quantized", levels);
    int64_t repeats = gate_repeats(writer->recipe, value, choice->channels);
    /* The runtime folds this when it loads the model. */
    if (repeats > 1)
        integers =
            BUILD(builder, "Expand", integers, build_ints(builder, "repeats", INTS(repeats)));
    return dequantize_into(builder, NULL, integers, encoding);
}

static Value *undo_factors(Writer *writer, const Builder *builder, const Value *value,
                           Value *operand)
{
    size_t channels = value_choice(writer->recipe, value)->channels;
    Builder constant = *builder, shared = {builder->graph, builder->before, "gate_input"};
    constant.stem = arena_printf(&writer->model->arena, "%s_factors", builder->stem);
    Value *product;
    if (gate_is_conv(writer->recipe, value, channels)) {
        product = BUILD(builder, "Conv", operand, gate_weight(writer, &constant, value));
        node_set_int(producer_of(product), "group", (int64_t)channels);
    } else {
        product = BUILD(builder, "Mul", operand, gate_multiplier(writer, &constant, value));
    }
    Encoding encoding =
        encoding_for(&writer->gate_input, &shared, gate_input_grid(writer->recipe->options));
    return dequantize_into(builder, NULL, quantize_into(builder, product, encoding), encoding);
}

void write_gate(Writer *writer, const Node *sigmoid)
{
    const Value *input = sigmoid->inputs[0];
    if (!recipe_own_factors(writer->recipe, input))
        return;
    Node *copy = cloned_node(writer, sigmoid);
    Builder builder = builder_before(copy);
    builder.stem = arena_printf(&writer->model->arena, "%s_input", node_label(sigmoid));
    node_set_input(copy, 0, undo_factors(writer, &builder, input, copy->inputs[0]));
}

static ChannelFactors factors_of(const Recipe *recipe, const Value *value)
{
    const PreparedModel *prepared = recipe->prepared;
    const ValueChoice *choice = value_choice(recipe, value);
    bool is_last = source_of(prepared, value).axis == AXIS_LAST;
    int64_t axis = is_last ? -1 : 1 - (int64_t)fact_of(prepared->facts, value)->rank;
    return (ChannelFactors){axis, choice->channels, choice->factors};
}

/* Tools pair tensors and nodes by name, and these no longer hold what their names stood for. */
void mark_if_scaled(Writer *writer, const Value *value)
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
