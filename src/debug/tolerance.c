#include "debug/tolerance.h"

#include <math.h>

#include "analysis/flow/quantized.h"
#include "analysis/values/rounding.h"
#include "infer/op.h"
#include "ir/attribute.h"
#include "ir/query.h"

/* A fault must stand well clear of rounding, also in a tensor that is almost 0. */
static const double margin = 10, least_size = 0.01;
/* Integer kernels round differently from Q and DQ, which deep models amplify to some percent. */
static const double share_of_norm = 0.25, steps_of_rounding = 1.5;

static bool is_half(ElementType type)
{
    return type == ELEMENT_FLOAT16 || type == ELEMENT_BFLOAT16;
}

Tolerance tolerance_of(const Model *model)
{
    const PortList *inputs = &model->graph->inputs;
    for (size_t i = 0; i < inputs->count; i++)
        if (inputs->items[i].type && is_half(inputs->items[i].type->element))
            return TOLERANCE_COARSE;
    for (size_t id = 0; id < model->nodes.count; id++) {
        const Node *node = model->nodes.items[id];
        if (!node->is_removed &&
            (node_has_trait(node, OP_QUANTIZED) ||
             (node_is(node, "Cast") && is_half((ElementType)node_int(node, "to", 0)))))
            return TOLERANCE_COARSE;
    }
    return TOLERANCE_FINE;
}

double value_step(const Value *value)
{
    const Node *node = value->producer;
    if (node_is_quantize(node) || (kernel_of(node) && output_encoding(node).scale))
        return 1;
    const Tensor *scale = node_is_dequantize(node) ? value_fixed_tensor(node_input(node, 1)) : NULL;
    return scale && scale->count == 1 ? fabs(tensor_real(scale, 0)) : 0;
}

static bool elements_differ(Text *how, const Tensor *plain, const Tensor *optimized,
                            Tolerance tolerance, double step)
{
    const RoundingLimit limit = {margin * rounding_share(ELEMENT_FLOAT), least_size};
    TypicalSize size = {0};
    for (size_t i = 0; i < plain->count; i++)
        typical_size_add(&size, tensor_real(plain, i));
    double scale = typical_size(size), largest = 0, squares = 0;
    bool is_exact = tolerance == TOLERANCE_NONE || !element_is_float(plain->type);
    size_t changed = 0;
    for (size_t i = 0; i < plain->count; i++) {
        double a = tensor_real(plain, i), b = tensor_real(optimized, i);
        if (a == b || (isnan(a) && isnan(b)))
            continue;
        double difference = isfinite(a) && isfinite(b) ? fabs(a - b) : INFINITY;
        changed += is_exact || !floats_agree(a, b, limit, scale);
        largest = MAX(largest, difference);
        squares += difference * difference;
    }
    bool is_rounding = largest <= steps_of_rounding * step ||
                       sqrt(squares / (double)plain->count) <= share_of_norm * scale;
    if (changed == 0 || (tolerance == TOLERANCE_COARSE && is_rounding))
        return false;
    text_printf(how, "changes %zu of its %zu element%s, by up to %.4g", changed, plain->count,
                plural(plain->count), largest);
    return true;
}

bool tensors_differ(Text *how, const Tensor *plain, const Tensor *optimized, Tolerance tolerance,
                    double step)
{
    if (!tensor_is_readable(plain) || !tensor_is_readable(optimized))
        return false;
    if (tensor_same_shape(plain, optimized))
        return elements_differ(how, plain, optimized, tolerance, step);
    text_append(how, "changes its shape from ");
    text_append_dims(how, plain->rank, plain->dims);
    text_append(how, " to ");
    text_append_dims(how, optimized->rank, optimized->dims);
    return true;
}

static bool decides_or_rounds(const Node *node)
{
    static const char *const operators[] = {
        "ArgMax",  "ArgMin", "Ceil",        "Equal", "Floor", "Greater", "GreaterOrEqual",
        "Hardmax", "Less",   "LessOrEqual", "Mod",   "Round", "Sign",    "ThresholdedRelu"};
    return node_is_any(node, operators, COUNT_OF(operators)) ||
           node_has_trait(node, OP_DATA_DEPENDENT | OP_RANKS) ||
           (node_is(node, "Cast") && !element_is_float((ElementType)node_int(node, "to", 0)));
}

bool node_is_discontinuous(const Node *node)
{
    for (size_t i = 0; i < node->subgraphs.count; i++)
        FOR_EACH_NODE_DEEP(inner, node->subgraphs.items[i])
            if (decides_or_rounds(inner))
                return true;
    return decides_or_rounds(node);
}
