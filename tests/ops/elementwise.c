#include "tests/ops/trial.h"

static void write_unary(Trial *trial)
{
    trial->is_evaluated = true;
    bool is_real = flip(trial);
    add_data(trial, is_real ? "float32" : choose(trial, "int32 int64"), pick_shape(trial, 0, 3));
    const char *reals = "Abs Acos Acosh Asin Asinh Atan Atanh Ceil Cos Cosh Erf Exp Floor IsInf "
                        "IsNaN Log Neg Reciprocal Relu Round Sigmoid Sign Sin Sinh Softplus Sqrt "
                        "Tanh Identity Shape Size";
    add_node(trial, choose(trial, is_real ? reals : "Abs Neg Sign"), 1);
}

static void write_activation(Trial *trial)
{
    add_data(trial, "float32", pick_shape(trial, 1, 3));
    add_node(trial, choose(trial, "Celu Elu HardSigmoid HardSwish LeakyRelu Mish Selu Shrink"), 1);
}

static void add_broadcast(Trial *trial, const char *type, int64_t count)
{
    List shape = pick_shape(trial, 0, 4);
    for (int64_t i = 0; i < count; i++)
        add_data(trial, type, pick_narrower(trial, shape));
    trial->is_evaluated = true;
}

static void write_arithmetic(Trial *trial)
{
    add_broadcast(trial, choose(trial, "float32 float64 float16 int32 int64"), 2);
    add_node(trial, choose(trial, "Add Sub Mul Div Less Greater Equal LessOrEqual GreaterOrEqual"),
             1);
}

static void write_variadic(Trial *trial)
{
    add_broadcast(trial, "float32", pick(trial, 1, 4));
    add_node(trial, choose(trial, "Sum Mean Min Max"), 1);
}

static void write_logic(Trial *trial)
{
    bool is_bitwise = flip(trial);
    add_broadcast(trial, is_bitwise ? choose(trial, "int32 uint8 int64") : "bool", 2);
    const char *name = choose(trial, is_bitwise ? "BitwiseAnd BitwiseOr BitwiseXor" : "And Or Xor");
    add_name(trial, add_node(trial, name, 1));
    add_node(trial, is_bitwise ? "BitwiseNot" : "Not", 1);
}

static void write_modulo(Trial *trial)
{
    bool truncates = flip(trial);
    add_broadcast(trial, choose(trial, truncates ? "float32 int64" : "int32 int64 uint8"), 2);
    add_attribute(trial, "fmod=%d", truncates);
    add_node(trial, "Mod", 1);
}

static void write_power(Trial *trial)
{
    add_broadcast(trial, choose(trial, "float32 int32 int64"), 1);
    add_scalar(trial, choose(trial, "float32 int64"), (double)pick(trial, -1, 5));
    add_node(trial, "Pow", 1);
}

static void write_shift(Trial *trial)
{
    const char *type = choose(trial, "uint8 uint32 uint64");
    add_broadcast(trial, type, 1);
    add_scalar(trial, type, (double)pick(trial, 0, 7));
    add_attribute(trial, "direction=\"%s\"", choose(trial, "LEFT RIGHT"));
    add_node(trial, "BitShift", 1);
}

static void write_where(Trial *trial)
{
    List shape = pick_shape(trial, 0, 4);
    const char *type = choose(trial, "float32 int64");
    add_data(trial, "bool", pick_narrower(trial, shape));
    add_data(trial, type, pick_narrower(trial, shape));
    add_data(trial, type, pick_narrower(trial, shape));
    add_node(trial, "Where", 1);
    trial->is_evaluated = true;
}

/* Large enough to be computed in several blocks. */
static void write_large(Trial *trial)
{
    List shape = pick_list(trial, 2, 30, 50);
    const char *type = choose(trial, "float32 float16");
    add_data(trial, type, shape);
    add_data(trial, type, pick_narrower(trial, shape));
    add_name(trial, add_node(trial, "Mul", 1));
    add_attribute(trial, "to=float64");
    add_node(trial, "Cast", 1);
    trial->is_evaluated = true;
}

static void write_cast(Trial *trial)
{
    add_broadcast(trial, choose(trial, "float32 float64 float16 int8 uint8 int32 int64 bool"), 1);
    add_attribute(trial, "to=%s", choose(trial, "float32 float64 float16 int8 int32 int64 bool"));
    add_node(trial, "Cast", 1);
}

static void add_bound(Trial *trial, const char *name, int64_t value)
{
    if (flip(trial) && trial->opset < 11)
        add_attribute(trial, "%s=%" PRId64 ".0", name, value);
    else if (trial->opset >= 11 && flip(trial))
        add_scalar(trial, "float32", (double)value);
    else if (trial->opset >= 11)
        add_name(trial, "_");
}

static void write_clip(Trial *trial)
{
    add_broadcast(trial, "float32", 1);
    add_bound(trial, "min", pick(trial, -2, 0));
    add_bound(trial, "max", pick(trial, 0, 2));
    add_node(trial, "Clip", 1);
}

static void write_dropout(Trial *trial)
{
    add_data(trial, "float32", pick_shape(trial, 1, 3));
    if (trial->opset < 12)
        add_attribute(trial, "ratio=0.25");
    add_node(trial, "Dropout", trial->opset < 12 ? 1 : 2);
}

static void write_quantize(Trial *trial)
{
    List shape = pick_shape(trial, 1, 4);
    int64_t axis = pick(trial, 0, (int64_t)shape.count - 1);
    List channels = flip(trial) ? LIST(shape.items[axis]) : (List){0};
    const char *type = choose(trial, "int8 uint8");
    add_data(trial, "float32", shape);
    for (int step = 0; step < 2; step++) {
        add_constant(trial, "float32", channels, LIST(2));
        add_constant(trial, type, channels, LIST(1));
        add_attribute(trial, "axis=%" PRId64, spell_axis(trial, axis, shape.count));
        add_name(trial, add_node(trial, step == 0 ? "QuantizeLinear" : "DequantizeLinear", 1));
    }
    add_node(trial, "DynamicQuantizeLinear", 3);
}

static const Family families[] = {
    {write_unary, 13},  {write_activation, 18}, {write_arithmetic, 13}, {write_variadic, 8},
    {write_logic, 18},  {write_modulo, 10},     {write_power, 12},      {write_shift, 11},
    {write_where, 9},   {write_large, 13},      {write_cast, 7},        {write_clip, 7},
    {write_dropout, 7}, {write_quantize, 13},
};

START_TEST(agrees_with_the_runtime)
{
    run_trials(&families[_i]);
}
END_TEST

TEST_CASE(elementwise)
{
    tcase_add_loop_test(tcase, agrees_with_the_runtime, 0, COUNT_OF(families));
}
