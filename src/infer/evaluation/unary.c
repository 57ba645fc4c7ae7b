/* Functions of one element. Floats are computed as doubles and rounded once. */
#include <math.h>

#include "infer/evaluation/kernels.h"
#include "infer/evaluation/view.h"

typedef struct {
    const char *name;
    double (*real)(double x);
    int64_t (*integer)(int64_t x);
} Unary;

static double negate(double x)
{
    return -x;
}

static double reciprocal(double x)
{
    return 1 / x;
}

static double rectify(double x)
{
    return x < 0 ? 0 : x;
}

static double sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

static double softplus(double x)
{
    return rectify(x) + log1p(exp(-fabs(x)));
}

static double sign(double x)
{
    return (x > 0) - (x < 0);
}

static int64_t negate_integer(int64_t x)
{
    return (int64_t)(0 - (uint64_t)x);
}

static int64_t magnitude(int64_t x)
{
    return x < 0 ? negate_integer(x) : x;
}

static int64_t rectify_integer(int64_t x)
{
    return MAX(x, 0);
}

static int64_t sign_integer(int64_t x)
{
    return (x > 0) - (x < 0);
}

static int64_t invert_truth(int64_t x)
{
    return !x;
}

static int64_t invert_bits(int64_t x)
{
    return ~x;
}

static const Unary unaries[] = {
    {"Abs", fabs, magnitude},
    {"Acos", acos, NULL},
    {"Acosh", acosh, NULL},
    {"Asin", asin, NULL},
    {"Asinh", asinh, NULL},
    {"Atan", atan, NULL},
    {"Atanh", atanh, NULL},
    {"BitwiseNot", NULL, invert_bits},
    {"Ceil", ceil, NULL},
    {"Cos", cos, NULL},
    {"Cosh", cosh, NULL},
    {"Erf", erf, NULL},
    {"Exp", exp, NULL},
    {"Floor", floor, NULL},
    {"Log", log, NULL},
    {"Neg", negate, negate_integer},
    {"Not", NULL, invert_truth},
    {"Reciprocal", reciprocal, NULL},
    {"Relu", rectify, rectify_integer},
    {"Round", nearbyint, NULL},
    {"Sigmoid", sigmoid, NULL},
    {"Sign", sign, sign_integer},
    {"Sin", sin, NULL},
    {"Sinh", sinh, NULL},
    {"Softplus", softplus, NULL},
    {"Sqrt", sqrt, NULL},
    {"Tan", tan, NULL},
    {"Tanh", tanh, NULL},
};

static const Unary *unary_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(unaries); i++)
        if (same_string(unaries[i].name, name))
            return &unaries[i];
    return NULL;
}

/* NULL unless it has as many elements as the input. */
static Tensor *result_for(Evaluation *evaluation, const Tensor *input)
{
    Tensor *result = input ? result_new(evaluation, 0) : NULL;
    return result && result->count == input->count && tensor_is_readable(result) ? result : NULL;
}

bool evaluate_unary(Evaluation *evaluation)
{
    const Unary *unary = unary_named(evaluation->node->op_type);
    const Tensor *input = numeric_operand(evaluation, 0);
    Tensor *result = result_for(evaluation, input);
    /* What a kernel makes of NaN differs between versions of a runtime. */
    if (!unary || !result || holds_nan(input))
        return false;
    bool is_real = element_is_float(input->type);
    if (is_real ? !unary->real : !unary->integer)
        return false;
    for (size_t i = 0; i < result->count; i++) {
        if (is_real)
            tensor_set_real(result, i, unary->real(tensor_real(input, i)));
        else
            tensor_set_int(result, i, unary->integer(tensor_int(input, i)));
    }
    return true;
}

bool evaluate_is_nan(Evaluation *evaluation)
{
    const Tensor *input = numeric_operand(evaluation, 0);
    Tensor *result = result_for(evaluation, input);
    for (size_t i = 0; result && i < result->count; i++)
        tensor_set_int(result, i, isnan(tensor_real(input, i)));
    return result;
}

bool evaluate_is_inf(Evaluation *evaluation)
{
    bool positive = node_int(evaluation->node, "detect_positive", 1);
    bool negative = node_int(evaluation->node, "detect_negative", 1);
    const Tensor *input = numeric_operand(evaluation, 0);
    Tensor *result = result_for(evaluation, input);
    for (size_t i = 0; result && i < result->count; i++) {
        double x = tensor_real(input, i);
        tensor_set_int(result, i, isinf(x) && (x > 0 ? positive : negative));
    }
    return result;
}

static bool is_bound(const Tensor *bound, const Tensor *input)
{
    return !bound || (bound->type == input->type && bound->count == 1 && !holds_nan(bound));
}

/* A bound that is not given is the largest finite number, so infinities are clipped even then. */
static bool clip_reals(Tensor *result, const Tensor *input, const Evaluation *evaluation)
{
    const Tensor *low = operand(evaluation, 1), *high = operand(evaluation, 2);
    double least = low ? tensor_real(low, 0) : node_float(evaluation->node, "min", -INFINITY);
    double most = high ? tensor_real(high, 0) : node_float(evaluation->node, "max", INFINITY);
    for (size_t i = 0; i < result->count; i++) {
        double clipped = fmin(fmax(tensor_real(input, i), least), most);
        if (isinf(clipped))
            return false;
        tensor_set_real(result, i, clipped);
    }
    return true;
}

bool evaluate_clip(Evaluation *evaluation)
{
    const Tensor *input = numeric_operand(evaluation, 0);
    const Tensor *low = operand(evaluation, 1), *high = operand(evaluation, 2);
    Tensor *result = result_for(evaluation, input);
    if (!result || holds_nan(input) || !is_bound(low, input) || !is_bound(high, input))
        return false;
    if (element_is_float(input->type))
        return clip_reals(result, input, evaluation);
    if (low != numeric_operand(evaluation, 1) || high != numeric_operand(evaluation, 2))
        return false;
    int64_t least = low ? tensor_int(low, 0) : INT64_MIN;
    int64_t most = high ? tensor_int(high, 0) : INT64_MAX;
    for (size_t i = 0; i < result->count; i++) {
        int64_t x = tensor_int(input, i);
        tensor_set_int(result, i, MIN(MAX(x, least), most));
    }
    return true;
}

static bool cast_from_real(Tensor *result, const Tensor *input)
{
    bool to_integer = element_is_integer(result->type);
    View view = {.rank = 1, .sizes = {input->count}, .strides = {1}};
    double values[BLOCK];
    for (size_t first = 0; first < result->count; first += BLOCK) {
        size_t count = MIN(BLOCK, result->count - first);
        view_read_reals(values, input, &view, count);
        for (size_t i = 0; to_integer && i < count; i++)
            if (!fits_integer(values[i], result->type))
                return false;
        write_reals(result, first, values, count);
    }
    return true;
}

static void cast_from_integer(Tensor *result, const Tensor *input)
{
    for (size_t i = 0; i < result->count; i++) {
        int64_t x = tensor_int(input, i);
        /* By way of a double, a large integer would be rounded twice. */
        if (result->type == ELEMENT_FLOAT)
            tensor_set_real(result, i, (float)x);
        else
            tensor_set_int(result, i, x);
    }
}

bool evaluate_cast(Evaluation *evaluation)
{
    if (evaluate_reshape(evaluation))
        return true;
    const Tensor *input = numeric_operand(evaluation, 0);
    Tensor *result = result_for(evaluation, input);
    /* Runtimes disagree on how to round into less than a byte. */
    if (!result || element_bits(result->type) < 8)
        return false;
    if (element_is_float(input->type))
        return cast_from_real(result, input);
    cast_from_integer(result, input);
    return true;
}
