/* Operators, or types of theirs, that an older opset lacks, spelled out in what it has. */
#include <math.h>

#include "passes/opset/lower.h"
#include "passes/rewrite.h"

enum { OPSET_WITH_AXES_INPUT = 18 };

static const char *const unknown_type = "has an input whose type is not known";
static const double pi = 3.14159265358979323846;

static ElementType element_of(const Conversion *conversion)
{
    return conversion_fact(conversion, 0)->element;
}

/* A scalar of the type of the node's first input. */
static Value *number(const Conversion *conversion, double value)
{
    Builder builder = builder_before(conversion->node);
    return build_scalar(&builder, "constant", element_of(conversion), value);
}

static Value *cast(const Builder *builder, Value *value, ElementType from, ElementType to)
{
    if (from == to)
        return value;
    Value *result = BUILD(builder, "Cast", value);
    node_set_int(producer_of(result), "to", to);
    return result;
}

static const char *gate_input(const Conversion *conversion, Value *gate)
{
    node_become(conversion->node, "Mul", VALUES(conversion->node->inputs[0], gate));
    return NULL;
}

static const char *hard_swish(const Conversion *conversion)
{
    static const float slope = 1.0F / 6;
    Builder builder = builder_before(conversion->node);
    Value *gate = BUILD(&builder, "HardSigmoid", conversion->node->inputs[0]);
    node_set_float(producer_of(gate), "alpha", slope);
    return gate_input(conversion, gate);
}

static const char *mish(const Conversion *conversion)
{
    Builder builder = builder_before(conversion->node);
    Value *soft = BUILD(&builder, "Softplus", conversion->node->inputs[0]);
    return gate_input(conversion, BUILD(&builder, "Tanh", soft));
}

static const char *swish(const Conversion *conversion)
{
    if (!element_is_float(element_of(conversion)))
        return unknown_type;
    Builder builder = builder_before(conversion->node);
    Value *alpha = number(conversion, node_float(conversion->node, "alpha", 1));
    Value *scaled = BUILD(&builder, "Mul", conversion->node->inputs[0], alpha);
    return gate_input(conversion, BUILD(&builder, "Sigmoid", scaled));
}

static const char *gelu(const Conversion *conversion)
{
    static const double cubic = 0.044715, half = 0.5;
    if (!element_is_float(element_of(conversion)))
        return unknown_type;
    Builder builder = builder_before(conversion->node);
    Value *x = conversion->node->inputs[0], *curve;
    if (same_string(node_string(conversion->node, "approximate", "none"), "tanh")) {
        Value *square = BUILD(&builder, "Mul", x, x);
        Value *cube = BUILD(&builder, "Mul", square, x);
        Value *term = BUILD(&builder, "Mul", cube, number(conversion, cubic));
        Value *sum = BUILD(&builder, "Add", x, term);
        Value *scaled = BUILD(&builder, "Mul", sum, number(conversion, sqrt(2 / pi)));
        curve = BUILD(&builder, "Tanh", scaled);
    } else {
        Value *scaled = BUILD(&builder, "Div", x, number(conversion, sqrt(2)));
        curve = BUILD(&builder, "Erf", scaled);
    }
    Value *raised = BUILD(&builder, "Add", curve, number(conversion, 1));
    return gate_input(conversion, BUILD(&builder, "Mul", raised, number(conversion, half)));
}

static Value *mean_over(const Conversion *conversion, Value *value, const int64_t *axes,
                        size_t count)
{
    Builder builder = builder_before(conversion->node);
    Value *mean = BUILD(&builder, "ReduceMean", value);
    if (conversion->target >= OPSET_WITH_AXES_INPUT)
        node_set_input(producer_of(mean), 1, build_ints(&builder, "axes", axes, count));
    else
        node_set_ints(producer_of(mean), "axes", axes, count);
    return mean;
}

/* LayerNormalization and RMSNormalization, whose squares would overflow in half precision. */
static const char *layer_norm(const Conversion *conversion)
{
    static const float usual_epsilon = 1e-5F;
    Node *node = conversion->node;
    const Fact *input = conversion_fact(conversion, 0);
    int64_t first = node_int(node, "axis", -1), axes[MAX_RANK];
    first -= first >= 0 && input->has_rank ? (int64_t)input->rank : 0;
    if (first >= 0 || first < -MAX_RANK || !element_is_float(input->element))
        return "has an input whose type or rank is not known";
    node_trim(node);
    if (node->output_count > 1)
        return "gives out its statistics";
    size_t count = (size_t)-first;
    for (size_t i = 0; i < count; i++)
        axes[i] = first + (int64_t)i;

    Builder builder = builder_before(node);
    ElementType wide = input->element == ELEMENT_DOUBLE ? ELEMENT_DOUBLE : ELEMENT_FLOAT;
    Value *x = cast(&builder, node->inputs[0], input->element, wide);
    if (node_is(node, "LayerNormalization"))
        x = BUILD(&builder, "Sub", x, mean_over(conversion, x, axes, count));
    Value *squares = BUILD(&builder, "Pow", x, build_scalar(&builder, "two", wide, 2));
    Value *variance = mean_over(conversion, squares, axes, count);
    double epsilon = node_float(node, "epsilon", usual_epsilon);
    variance = BUILD(&builder, "Add", variance, build_scalar(&builder, "epsilon", wide, epsilon));
    x = BUILD(&builder, "Div", x, BUILD(&builder, "Sqrt", variance));
    x = cast(&builder, x, wide, input->element);
    if (node_input(node, 2))
        node_become(node, "Add",
                    VALUES(BUILD(&builder, "Mul", x, node->inputs[1]), node->inputs[2]));
    else
        node_become(node, "Mul", VALUES(x, node->inputs[1]));
    return NULL;
}

static Value *filled(const Conversion *conversion, int64_t count, double value)
{
    Tensor *tensor = tensor_new(conversion_arena(conversion), element_of(conversion), 1, &count);
    for (size_t i = 0; tensor && i < tensor->count; i++)
        tensor_set_real(tensor, i, value);
    return conversion_constant(conversion, "filled", tensor);
}

/* The form before this one had a scale for each group, and was withdrawn. */
static const char *group_norm(const Conversion *conversion)
{
    static const float usual_epsilon = 1e-5F;
    Node *node = conversion->node;
    const Fact *input = conversion_fact(conversion, 0);
    int64_t groups = node_int(node, "num_groups", 0), channels, column[MAX_RANK] = {-1};
    if (input->rank < 2 || !element_is_float(input->element) ||
        !expr_number(&channels, input->dims[1]) || groups < 1 || groups > channels)
        return "has an unknown number of channels";
    for (size_t i = 1; i < input->rank; i++)
        column[i] = 1;
    Builder builder = builder_before(node);
    Value *x = node->inputs[0], *shape = BUILD(&builder, "Shape", x);
    x = BUILD(&builder, "Reshape", x, build_ints(&builder, "groups", INTS(0, groups, -1)));
    Value *ones = filled(conversion, groups, 1), *zeros = filled(conversion, groups, 0);
    x = BUILD(&builder, "InstanceNormalization", x, ones, zeros);
    node_set_float(producer_of(x), "epsilon", node_float(node, "epsilon", usual_epsilon));
    x = BUILD(&builder, "Reshape", x, shape);
    Value *upright = build_ints(&builder, "column", column, input->rank - 1);
    x = BUILD(&builder, "Mul", x, BUILD(&builder, "Reshape", node->inputs[1], upright));
    node_become(node, "Add", VALUES(x, BUILD(&builder, "Reshape", node->inputs[2], upright)));
    return NULL;
}

static const char *compare_or_equal(const Conversion *conversion)
{
    Node *node = conversion->node;
    Builder builder = builder_before(node);
    const char *strict = node_is(node, "LessOrEqual") ? "Less" : "Greater";
    Value *beyond = build_value(&builder, strict, node->inputs, 2);
    node_become(node, "Or", VALUES(beyond, build_value(&builder, "Equal", node->inputs, 2)));
    return NULL;
}

/* Min, Max and Clip took only floats. */
static const char *choose_among_integers(const Conversion *conversion)
{
    Node *node = conversion->node;
    if (!element_is_integer(element_of(conversion)))
        return NULL;
    Builder builder = builder_before(node);
    Value *best = node->inputs[0];
    for (size_t i = 1; i < node->input_count; i++) {
        Value *other = node->inputs[i];
        bool raises = node_is(node, "Max") || (node_is(node, "Clip") && i == 1);
        if (other)
            best = BUILD(&builder, "Where",
                         BUILD(&builder, raises ? "Greater" : "Less", other, best), other, best);
    }
    node_become(node, "Identity", VALUES(best));
    return NULL;
}

const LoweringStep expansions[] = {
    {12, "Clip", choose_among_integers},
    {12, "GreaterOrEqual", compare_or_equal},
    {12, "LessOrEqual", compare_or_equal},
    {12, "Max", choose_among_integers},
    {12, "Min", choose_among_integers},
    {14, "HardSwish", hard_swish},
    {17, "LayerNormalization", layer_norm},
    {18, "Mish", mish},
    {20, "Gelu", gelu},
    {21, "GroupNormalization", group_norm},
    {23, "RMSNormalization", layer_norm},
    {24, "Swish", swish},
    {0},
};
