#include "quant/plan/curve.h"

#include <math.h>

#include "infer/op.h"
#include "ir/attribute.h"
#include "ir/query.h"

enum { OPERANDS = 3, MOST_STEPS = MOST_CURVE_NODES * OPERANDS };

#define ROOT_OF_HALF 0.70710678F
#define GELU_GAIN 0.79788456F
#define GELU_CUBIC 0.044715F
#define HARD_SWISH_KNEE 3.0F

typedef enum {
    CONSTANT,
    ABS,
    ADD,
    CELU,
    CLIP,
    DIV,
    ELU,
    ERF,
    EXP,
    GELU,
    GELU_BY_TANH,
    HARD_SIGMOID,
    HARD_SWISH,
    LEAKY_RELU,
    LOG,
    MAXIMUM,
    MINIMUM,
    MISH,
    MUL,
    NEG,
    POW,
    PRELU,
    RECIPROCAL,
    RELU,
    SELU,
    SIGMOID,
    SOFTPLUS,
    SOFTSIGN,
    SQRT,
    SUB,
    TANH,
} Formula;

typedef struct {
    const char *op_type;
    Formula formula;
    size_t operands;
    float alpha, beta; /* by default; a Selu calls the second gamma */
} Operator;

static const Operator operators[] = {
    {"Abs", ABS, .operands = 1},
    {"Add", ADD, .operands = 2},
    {"Celu", CELU, .operands = 1, 1},
    {"Clip", CLIP, .operands = 3},
    {"Div", DIV, .operands = 2},
    {"Elu", ELU, .operands = 1, 1},
    {"Erf", ERF, .operands = 1},
    {"Exp", EXP, .operands = 1},
    {"Gelu", GELU, .operands = 1},
    {"HardSigmoid", HARD_SIGMOID, .operands = 1, 0.2F, 0.5F},
    {"HardSwish", HARD_SWISH, .operands = 1},
    {"LeakyRelu", LEAKY_RELU, .operands = 1, 0.01F},
    {"Log", LOG, .operands = 1},
    {"Max", MAXIMUM, .operands = 2},
    {"Min", MINIMUM, .operands = 2},
    {"Mish", MISH, .operands = 1},
    {"Mul", MUL, .operands = 2},
    {"Neg", NEG, .operands = 1},
    {"PRelu", PRELU, .operands = 2},
    {"Pow", POW, .operands = 2},
    {"Reciprocal", RECIPROCAL, .operands = 1},
    {"Relu", RELU, .operands = 1},
    {"Selu", SELU, .operands = 1, 1.6732632F, 1.050701F},
    {"Sigmoid", SIGMOID, .operands = 1},
    {"Softplus", SOFTPLUS, .operands = 1},
    {"Softsign", SOFTSIGN, .operands = 1},
    {"Sqrt", SQRT, .operands = 1},
    {"Sub", SUB, .operands = 2},
    {"Tanh", TANH, .operands = 1},
};

/* Result 0 is the curve's input, and result i + 1 is that of step i. */
struct CurveStep {
    Formula formula;
    uint8_t operands[OPERANDS];
    float alpha, beta;     /* a constant's value is its alpha */
    const float *channels; /* or these */
};

static float clamp(float x, float low, float high)
{
    return MIN(MAX(x, low), high);
}

static float softplus(float x)
{
    return MAX(x, 0) + log1pf(expf(-fabsf(x)));
}

static float take_step(const CurveStep *step, const float *results, size_t channel)
{
    float x = results[step->operands[0]], y = results[step->operands[1]];
    switch (step->formula) {
    case CONSTANT:
        return step->channels ? step->channels[channel] : step->alpha;
    case ABS:
        return fabsf(x);
    case ADD:
        return x + y;
    case CELU:
        return x < 0 ? step->alpha * expm1f(x / step->alpha) : x;
    case CLIP:
        return clamp(x, y, results[step->operands[2]]);
    case DIV:
        return x / y;
    case ELU:
        return x < 0 ? step->alpha * expm1f(x) : x;
    case ERF:
        return erff(x);
    case EXP:
        return expf(x);
    case GELU:
        return x * (1 + erff(x * ROOT_OF_HALF)) / 2;
    case GELU_BY_TANH:
        return x * (1 + tanhf(GELU_GAIN * (x + GELU_CUBIC * x * x * x))) / 2;
    case HARD_SIGMOID:
        return clamp(step->alpha * x + step->beta, 0, 1);
    case HARD_SWISH:
        return x * clamp((x + HARD_SWISH_KNEE) / (2 * HARD_SWISH_KNEE), 0, 1);
    case LEAKY_RELU:
        return x < 0 ? x * step->alpha : x;
    case LOG:
        return logf(x);
    case MAXIMUM:
        return MAX(x, y);
    case MINIMUM:
        return MIN(x, y);
    case MISH:
        return x * tanhf(softplus(x));
    case MUL:
        return x * y;
    case NEG:
        return -x;
    case POW:
        return powf(x, y);
    case PRELU:
        return x < 0 ? x * y : x;
    case RECIPROCAL:
        return 1 / x;
    case RELU:
        return MAX(x, 0);
    case SELU:
        return step->beta * (x < 0 ? step->alpha * expm1f(x) : x);
    case SIGMOID:
        return 1 / (1 + expf(-x));
    case SOFTPLUS:
        return softplus(x);
    case SOFTSIGN:
        return x / (1 + fabsf(x));
    case SQRT:
        return sqrtf(x);
    case SUB:
        return x - y;
    case TANH:
        return tanhf(x);
    }
    return x;
}

static float take_steps(const Curve *curve, float x)
{
    float results[MOST_STEPS + 1];
    results[0] = x;
    for (size_t i = 0; i < curve->step_count; i++)
        results[i + 1] = take_step(&curve->steps[i], results, curve->channel);
    return results[curve->step_count];
}

float curve_at(const Curve *curve, float x)
{
    switch (curve->kind) {
    case CURVE_CLIP:
        return clamp(x, curve->low, curve->high);
    case CURVE_SILU:
        return x / (1 + expf(-x));
    case CURVE_STEPS:
        return take_steps(curve, x);
    default:
        return x;
    }
}

static const Operator *operator_of(const Node *node)
{
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (node_is(node, operators[i].op_type))
            return &operators[i];
    return NULL;
}

bool node_can_join_curve(const Node *node)
{
    const Operator *row = node_has_trait(node, OP_ELEMENTWISE) ? operator_of(node) : NULL;
    return row && node->input_count <= row->operands && node_input(node, 0) &&
           node->output_count == 1 && node->outputs[0];
}

typedef struct {
    Arena *arena;
    size_t rank;
    Curve curve;
    CurveStep steps[MOST_STEPS];
    const Value *values[MOST_STEPS + 1]; /* by result; NULL for a constant */
} Compiler;

static uint8_t add_step(Compiler *compiler, CurveStep step, const Value *value)
{
    compiler->steps[compiler->curve.step_count++] = step;
    compiler->values[compiler->curve.step_count] = value;
    return (uint8_t)compiler->curve.step_count;
}

/* The one axis along which it is broadcast, if calibration can tell channels apart on it. */
static ChannelAxis axis_of(const Tensor *constant, size_t rank)
{
    for (size_t axis = 0; axis < constant->rank; axis++) {
        if ((size_t)constant->dims[axis] != constant->count)
            continue;
        if (axis + 1 == constant->rank)
            return AXIS_LAST;
        return rank + axis == constant->rank + 1 ? AXIS_SECOND : AXIS_NONE;
    }
    return AXIS_NONE;
}

static bool add_constant(uint8_t *result, Compiler *compiler, const Tensor *constant)
{
    if (constant->count == 1) {
        *result = add_step(compiler, (CurveStep){.alpha = (float)tensor_real(constant, 0)}, NULL);
        return true;
    }
    Curve *curve = &compiler->curve;
    ChannelAxis axis = constant->count ? axis_of(constant, compiler->rank) : AXIS_NONE;
    if (axis == AXIS_NONE ||
        (curve->axis && (curve->axis != axis || curve->channels != constant->count)))
        return false;
    curve->axis = axis;
    curve->channels = constant->count;
    float *channels = ARENA_ARRAY(compiler->arena, float, constant->count);
    if (channels)
        tensor_read_floats(channels, constant, 0, constant->count);
    *result = add_step(compiler, (CurveStep){.channels = channels}, NULL);
    return channels != NULL;
}

/* Only a Clip may omit one: its bounds. */
static bool add_operand(uint8_t *result, Compiler *compiler, const Node *node, size_t index)
{
    const Value *value = node_input(node, index);
    if (!value) {
        *result = add_step(compiler, (CurveStep){.alpha = index == 1 ? -INFINITY : INFINITY}, NULL);
        return node_is(node, "Clip");
    }
    for (*result = 0; *result <= compiler->curve.step_count; ++*result)
        if (compiler->values[*result] == value)
            return true;
    return value_constant(value) && add_constant(result, compiler, value->initializer);
}

static bool add_node(Compiler *compiler, const Node *node)
{
    const Operator *row = operator_of(node);
    CurveStep step = {.formula = row->formula,
                      .alpha = node_float(node, "alpha", row->alpha),
                      .beta = node_float(node, row->formula == SELU ? "gamma" : "beta", row->beta)};
    if (same_string(node_string(node, "approximate", ""), "tanh"))
        step.formula = GELU_BY_TANH;
    if (compiler->curve.step_count + row->operands >= MOST_STEPS)
        return false;
    for (size_t i = 0; i < row->operands; i++)
        if (!add_operand(&step.operands[i], compiler, node, i))
            return false;
    add_step(compiler, step, node->outputs[0]);
    return true;
}

static bool is_finite_everywhere(const Curve *curve)
{
    static const float probes[] = {0, 1e-3F, 1, 30, 1e4F};
    for (size_t i = 0; i < COUNT_OF(probes); i++)
        if (!isfinite(curve_at(curve, probes[i])) || !isfinite(curve_at(curve, -probes[i])))
            return false;
    return true;
}

static Curve curve_of_one_node(Curve curve)
{
    const CurveStep *last = &curve.steps[curve.step_count - 1];
    Formula formula = last->formula;
    if (formula == ADD || formula == SUB || formula == MUL || formula == DIV || formula == NEG)
        return (Curve){0};
    if ((formula == RELU || formula == CLIP) && last->operands[0] == 0 && !curve.axis) {
        float low = take_steps(&curve, -INFINITY), high = take_steps(&curve, INFINITY);
        if (low <= 0 && high > 0)
            return (Curve){CURVE_CLIP, low, high,
                           .commutes_with_scaling = low == 0 && high == INFINITY};
    }
    curve.commutes_with_scaling =
        formula == LEAKY_RELU || formula == ABS ||
        (formula == PRELU && last->operands[0] == 0 && last->operands[1] != 0);
    return curve;
}

static bool is_silu(const Curve *curve)
{
    const CurveStep *steps = curve->steps;
    return curve->step_count == 2 && steps[0].formula == SIGMOID && steps[1].formula == MUL &&
           steps[1].operands[0] != steps[1].operands[1];
}

Curve curve_of_nodes(Arena *arena, const Node *const *nodes, size_t count, const Value *input,
                     size_t rank)
{
    Compiler compiler = {arena, rank, {.kind = CURVE_STEPS}, .values = {input}};
    for (size_t i = 0; i < count; i++)
        if (!add_node(&compiler, nodes[i]))
            return (Curve){0};
    compiler.curve.steps = compiler.steps;
    Curve curve = count == 1 ? curve_of_one_node(compiler.curve) : compiler.curve;
    if (is_silu(&curve))
        return (Curve){.kind = CURVE_SILU};
    if (curve.kind != CURVE_STEPS)
        return curve;
    CurveStep *steps =
        is_finite_everywhere(&curve) ? ARENA_ARRAY(arena, CurveStep, curve.step_count) : NULL;
    if (!steps)
        return (Curve){0};
    curve.steps = memcpy(steps, compiler.steps, curve.step_count * sizeof *steps);
    return curve;
}
