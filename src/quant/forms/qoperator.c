#include "quant/forms/qoperator.h"

#include "analysis/flow/quantized.h"
#include "analysis/flow/resampling.h"
#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "quant/forms/qdq.h"
#include "quant/plan/recipe.h"
#include "target/fusion.h"

enum { OPSET_OF_INTEGER_MAX_POOL = 12 };

/* The DQ that makes an input, when it reads 8-bit integers. */
static Node *dequantizer_of(const Node *node, size_t index)
{
    Node *producer = producer_of(node_input(node, index));
    if (!node_is_dequantize(producer) || !node_input(producer, 0))
        return NULL;
    ElementType type = conversion_type(producer);
    return type == ELEMENT_UINT8 || type == ELEMENT_INT8 ? producer : NULL;
}

static bool has_one_scale(const Node *conversion)
{
    const Tensor *scale = value_fixed_tensor(node_input(conversion, 1));
    return scale && scale->count == 1;
}

/* Unlike a Q or a DQ, a kernel cannot do without. */
static Value *zero_point_of(Node *conversion)
{
    if (node_input(conversion, 2))
        return conversion->inputs[2];
    Builder builder = builder_before(conversion);
    return build_scalar(&builder, "zero_point", conversion_type(conversion), 0);
}

/* Makes the node write what the Q did, and removes the Q and any activation between them. */
static void absorb_quantizer(Node *node, size_t index, Node *quantize)
{
    Value *reals = node->outputs[index];
    Node *activation = value_only_user(reals);
    node_set_output(node, index, quantize->outputs[0]);
    node_remove(quantize);
    node_remove(activation);
    value_remove(reals);
}

/* Nodes that only move data */

static bool can_move_integers(const Node *node)
{
    static const char *const operators[] = {"Concat",  "Expand", "Flatten",   "Gather",
                                            "Reshape", "Slice",  "Split",     "Squeeze",
                                            "Tile",    "Resize", "Transpose", "Unsqueeze"};
    if (node_is(node, "MaxPool"))
        return node_opset(node) >= OPSET_OF_INTEGER_MAX_POOL && !node_output(node, 1);
    return node_is_any(node, operators, COUNT_OF(operators)) && !node_resamples(node);
}

static size_t count_data_inputs(const Node *node)
{
    return node_is(node, "Concat") ? node->input_count : 1;
}

static bool keeps_one_encoding(const Node *node)
{
    const Node *first = dequantizer_of(node, 0);
    if (!first || !has_one_scale(first))
        return false;
    Encoding encoding = operand_encoding(first, 0);
    for (size_t i = 1; i < count_data_inputs(node); i++) {
        const Node *other = dequantizer_of(node, i);
        if (!other || !encodings_equal(encoding, operand_encoding(other, 0)))
            return false;
    }
    for (size_t i = 0; i < node->output_count; i++) {
        const Node *quantize = value_quantizer(node->outputs[i]);
        if (!quantize || !node_output(quantize, 0) ||
            !encodings_equal(encoding, output_encoding(quantize)))
            return false;
    }
    return true;
}

static void move_integers(Node *node)
{
    for (size_t i = 0; i < count_data_inputs(node); i++)
        node_set_input(node, i, node->inputs[i]->producer->inputs[0]);
    for (size_t i = 0; i < node->output_count; i++)
        absorb_quantizer(node, i, value_quantizer(node->outputs[i]));
}

/* Nodes that have a kernel */

static size_t count_kernel_inputs(const Node *node, const Kernel *kernel)
{
    size_t fixed = strcspn(kernel->inputs, "*");
    return kernel->inputs[fixed] ? fixed + strlen("dsz") * (node->input_count - 1) : fixed;
}

static bool weight_fits(const Node *node, const Node *weight, ElementType activation)
{
    if (activation == ELEMENT_INT8 && conversion_type(weight) != ELEMENT_INT8)
        return false;
    if (has_one_scale(weight))
        return true;
    const Tensor *integers = value_fixed_tensor(weight->inputs[0]);
    bool by_rows = node_is(node, "Conv") || node_int(node, "transB", 0);
    int64_t axis = node_int(weight, "axis", 1);
    return integers && node_input(weight, 2) && (node_is(node, "Conv") || integers->rank == 2) &&
           (axis < 0 ? axis + (int64_t)integers->rank : axis) == (by_rows ? 0 : 1);
}

static bool bias_fits(const Node *node, const Value *bias)
{
    return !bias || (node_is_dequantize(bias->producer) &&
                     conversion_type(bias->producer) == ELEMENT_INT32 &&
                     node_float(node, "alpha", 1) == 1 && node_float(node, "beta", 1) == 1);
}

static bool operand_fits(const Node *node, size_t index, char role, ElementType activation)
{
    if (role == 'b')
        return bias_fits(node, node_input(node, index));
    if (role == 'c')
        return true;
    const Node *dequantize = dequantizer_of(node, index);
    if (dequantize && index == 1 && node_is_weighted(node))
        return weight_fits(node, dequantize, activation);
    return dequantize && has_one_scale(dequantize) && conversion_type(dequantize) == activation;
}

static bool kernel_fits(const Node *node, const Kernel *kernel, const Node *quantize)
{
    /* The int8 Softmax kernel wraps a probability of 1 to 0; the pool's has no dilations. */
    ElementType type = conversion_type(quantize);
    if (!has_one_scale(quantize) || !node_output(quantize, 0) || node->input_count == 0 ||
        (node_is(node, "Softmax") && type == ELEMENT_INT8) ||
        (node_is(node, "AveragePool") && node_attribute(node, "dilations")))
        return false;
    size_t operand = 0;
    for (size_t i = 0; i < count_kernel_inputs(node, kernel); i++) {
        char role = kernel_role(kernel, i);
        if (strchr("dbc", role) && !operand_fits(node, operand++, role, type))
            return false;
    }
    return true;
}

static Value *kernel_input(char role, Value *operand, Node *quantize)
{
    if (!operand && role != 'S' && role != 'Z')
        return NULL;
    switch (role) {
    case 'S':
        return quantize->inputs[1];
    case 'Z':
        return zero_point_of(quantize);
    case 's':
        return operand->producer->inputs[1];
    case 'z':
        return zero_point_of(operand->producer);
    case 'c':
        return operand;
    default:
        return operand->producer->inputs[0];
    }
}

static void use_kernel(Arena *scratch, Node *node, const Kernel *kernel, Node *quantize)
{
    size_t count = count_kernel_inputs(node, kernel);
    Value **inputs = ARENA_ARRAY(scratch, Value *, count);
    if (!inputs)
        return;
    Value *operand = NULL;
    for (size_t i = 0, next = 0; i < count; i++) {
        char role = kernel_role(kernel, i);
        if (strchr("dbc", role))
            operand = node_input(node, next++);
        inputs[i] = kernel_input(role, operand, quantize);
    }
    for (size_t i = count; i-- > 0;)
        node_set_input(node, i, inputs[i]);
    node_trim(node);
    absorb_quantizer(node, 0, quantize);

    Model *model = node->graph->model;
    if (node_is(node, "Softmax"))
        node_set_int(node, "opset", node_opset(node));
    node_remove_attribute(node, "beta");
    node_set_operator(node, kernel->domain, kernel->op_type);
    if (kernel->domain[0] && !model_opset(model, kernel->domain))
        model_set_opset(model, kernel->domain, 1);
}

static void lower_node(Arena *scratch, Node *node)
{
    if (can_move_integers(node) && keeps_one_encoding(node)) {
        move_integers(node);
        return;
    }
    const Kernel *kernel = node->domain[0] ? NULL : kernel_for(node->op_type);
    Node *quantize = kernel ? value_quantizer(node_output(node, 0)) : NULL;
    if (quantize && kernel_fits(node, kernel, quantize))
        use_kernel(scratch, node, kernel, quantize);
}

/* With the scales that only they read, such as a bias's. */
static void remove_unread_dequantizers(Graph *graph)
{
    FOR_EACH_NODE_DEEP(node, graph) {
        if (!node_is_dequantize(node) || !node_output(node, 0) || value_is_read(node->outputs[0]))
            continue;
        Encoding encoding = operand_encoding(node, 0);
        node_remove(node);
        Value *parts[] = {encoding.scale, encoding.zero_point};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            if (value_constant(parts[i]) && !value_is_read(parts[i]))
                value_remove(parts[i]);
    }
}

static Status refuse_if_nothing_lowered(const Model *model, Error *error)
{
    const Node *example = NULL;
    FOR_EACH_NODE_DEEP(node, model->graph) {
        if (node_is_weighted(node) && kernel_of(node))
            return STATUS_OK;
        if (!example && node_integer_weight(node))
            example = node;
    }
    if (!example)
        return STATUS_OK;
    const char *reason = "its input and output are not both 8-bit integers of one type";
    if (node_is(example, "ConvTranspose"))
        reason = "ConvTranspose has no integer operator";
    error_set(error, STATUS_UNSUPPORTED, "no layer can take the qoperator form; for '%s', %s",
              node_label(example), reason);
    return error_hint(error, "use --form qdq");
}

Status lower_to_qoperator(Model *model, Error *error)
{
    Arena scratch = {0};
    FOR_EACH_NODE_DEEP(node, model->graph)
        if (!model->arena.failed)
            lower_node(&scratch, node);
    Status status = arena_status(&scratch, error);
    arena_free(&scratch);
    TRY(status);
    remove_unread_dequantizers(model->graph);
    return model_status(model, error);
}

static Status settle(QuantOptions *options, Error *error)
{
    const Target *target = options->target;
    if (target_rejects(target, REJECTS_QOPERATOR) || target->placement == PLACE_BEFORE_WEIGHTED)
        return fail(error, STATUS_INVALID,
                    "the %s target needs --form qdq, from which it builds its own integer kernels",
                    target->name);
    TRY(qdq_form.settle(options, error));
    if (element_bits(options->activation) != 8)
        return fail(error, STATUS_INVALID,
                    "--form qoperator cannot have %s activations: its operators take 8 bits",
                    element_name(options->activation));
    return STATUS_OK;
}

static FloatReason refuses(const Recipe *recipe, const Node *node)
{
    return qdq_form.refuses(recipe, node);
}

static Status write_qoperator(Model *clone, const Recipe *recipe, Error *error)
{
    TRY(qdq_form.write(clone, recipe, error));
    TRY(lower_to_qoperator(clone, error));
    /* Recovery may well leave only layers that have no kernel. */
    return recipe->limits ? STATUS_OK : refuse_if_nothing_lowered(clone, error);
}

const Form qoperator_form = {
    .name = "qoperator",
    .precision = PRECISION_STATIC,
    .needs_statistics = true,
    .rounds_products = true,
    .settle = settle,
    .refuses = refuses,
    .write = write_qoperator,
};
