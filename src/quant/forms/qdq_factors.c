#include "quant/forms/qdq_factors.h"

#include <math.h>

#include "ir/edit.h"
#include "ir/names.h"
#include "quant/forms/conversions.h"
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

static Value *inverse_factors(Writer *writer, const Builder *builder, const Value *value,
                              const char *role)
{
    const float *factors = value_choice(writer->recipe, value)->factors;
    Tensor *constant = channel_constant(writer, value, ELEMENT_FLOAT);
    for (size_t i = 0; constant && i < constant->count; i++)
        tensor_set_real(constant, i, 1 / factors[i]);
    return build_constant(builder, role, constant);
}

/* ONNX Runtime would turn a Mul after a float Conv into another, slower Conv. */
Value *multiply_by_factors(Writer *writer, const Builder *builder, const Value *value,
                           Value *operand)
{
    return BUILD(builder, "Div", operand, inverse_factors(writer, builder, value, "divisors"));
}

void restore_for_activation(Writer *writer, const Builder *builder, const Value *value)
{
    const Recipe *recipe = writer->recipe;
    const float *factors = recipe_own_factors(recipe, value);
    if (!factors ||
        !activation_needs_true_values(activation_after(&recipe->prepared->activations, value)))
        return;
    Value *copy = cloned_value(writer, value);
    Value *restored =
        BUILD(builder, "Mul", copy, inverse_factors(writer, builder, value, "inverses"));
    if (restored)
        value_replace_uses_except(copy, restored, restored->producer);
}

static Value *undo_factors(Writer *writer, const Builder *builder, const Value *value,
                           Value *operand)
{
    const ValueChoice *choice = value_choice(writer->recipe, value);
    int32_t zero = integer_limits(writer->recipe->options->activation).least;
    Tensor *levels = channel_constant(writer, value, writer->recipe->options->activation);
    for (size_t i = 0; levels && i < levels->count; i++)
        tensor_set_int(levels, i, zero + lroundf(GATE_LEVELS / choice->factors[i]));
    Builder shared = {builder->graph, builder->before, "gate_factors"};
    Encoding encoding =
        encoding_for(&writer->gate_constant, &shared,
                     grid_make(writer->recipe->options->activation, 1.0F / GATE_LEVELS, zero));
    Builder constant = *builder;
    constant.stem = arena_printf(&writer->model->arena, "%s_factors", builder->stem);
    Value *integers = build_constant(&constant, "quantized", levels);
    int64_t repeats = gate_repeats(writer->recipe, value, choice->channels);
    /* The runtime folds this when it loads the model. */
    if (repeats > 1)
        integers =
            BUILD(&constant, "Expand", integers, build_ints(&constant, "repeats", INTS(repeats)));
    Value *inverses = dequantize_into(&constant, NULL, integers, encoding);

    shared.stem = "gate_input";
    encoding = encoding_for(&writer->gate_input, &shared, gate_input_grid(writer->recipe->options));
    Value *product = BUILD(builder, "Mul", operand, inverses);
    return dequantize_into(builder, NULL, quantize_into(builder, product, encoding), encoding);
}

/* With x stored as fx, f SiLU(x) is fx Sigmoid(x): only the Sigmoid needs x as it was. */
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
