#include "analysis/flow/quantized.h"
#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/names.h"
#include "ir/opsets.h"
#include "ir/query.h"
#include "passes/handover/rescue/steps.h"

static bool has_one_scale(Encoding encoding)
{
    Grid grid;
    return encoding_grid(&grid, encoding);
}

static Value *convert(const Builder *builder, const char *op_type, Value *value, Encoding encoding)
{
    Value *result = BUILD(builder, op_type, value, encoding.scale, encoding.zero_point);
    node_trim(producer_of(result));
    return result;
}

/* Each output keeps its integers, which now come from a Q. */
static void quantize_outputs(Node *node, Encoding encoding)
{
    Builder after = builder_after(node);
    for (size_t i = 0; i < node->output_count; i++) {
        Value *integers = node->outputs[i];
        if (!integers)
            continue;
        Node *quantize = build_node(&after, "QuantizeLinear", VALUES(NULL, encoding.scale));
        if (encoding.zero_point)
            node_add_input(quantize, encoding.zero_point);
        else if (encoding.type != ELEMENT_UNDEFINED && encoding.type != ELEMENT_UINT8)
            node_set_int(quantize, "output_dtype", encoding.type);
        Model *model = node->graph->model;
        Value *reals = value_new(node->graph, fresh_value_name(model, "%s_float", integers->name));
        node_set_output(quantize, 0, integers);
        node_set_output(node, i, reals);
        node_set_input(quantize, 0, reals);
    }
}

static bool softmax_means_the_same(const Node *node)
{
    bool was_old = node_int(node, "opset", 0) < ONE_AXIS_SOFTMAX_OPSET;
    bool is_old = model_opset(node->graph->model, "") < ONE_AXIS_SOFTMAX_OPSET;
    return was_old == is_old || node_int(node, "axis", 0) == -1;
}

static bool can_raise(const Node *node, const Kernel *kernel)
{
    if (!has_one_scale(output_encoding(node)) || node_int(node, "channels_last", 0))
        return false;
    if (same_string(kernel->float_op, "Softmax") && !softmax_means_the_same(node))
        return false;
    for (size_t i = 0; i < node->input_count; i++) {
        char role = kernel_role(kernel, i);
        if (role == 'b' && node->inputs[i])
            return false;
        if (role == 's' && !has_one_scale((Encoding){.scale = node->inputs[i],
                                                     .zero_point = node_input(node, i + 1)}))
            return false;
    }
    return true;
}

static void raise_kernel(PassContext *context, Node *node, const Kernel *kernel)
{
    pass_report(context, "turned %s into a float %s", pass_node_name(context, node),
                kernel->float_op);
    Builder before = builder_before(node);
    ValueList operands = {0};
    for (size_t i = 0; node_operand(node, i); i++) {
        Value *operand = node_operand(node, i);
        Encoding encoding = operand_encoding(node, i);
        if (encoding.scale)
            operand = convert(&before, "DequantizeLinear", operand, encoding);
        VECTOR_PUSH(&context->scratch, &operands, operand);
    }
    quantize_outputs(node, output_encoding(node));
    for (size_t i = 0; i < node->input_count; i++)
        node_set_input(node, i, i < operands.count ? operands.items[i] : NULL);
    node_trim(node);
    node_set_operator(node, "", kernel->float_op);
    node_remove_attribute(node, "opset");
    node_remove_attribute(node, "channels_last");
}

static bool moves_first_input(const Node *node)
{
    for (size_t i = 1; i < node->input_count; i++)
        if (node->inputs[i] && node_input_is_data(node, i))
            return false;
    return node_has_trait(node, OP_MOVES_DATA) && node_input(node, 0) && !node_is(node, "Pad") &&
           !node_is(node, "Trilu") && (node_is(node, "Split") || !node_output(node, 1));
}

/* The integers that a Reshape or the like is given have the encoding of whatever wrote them. */
static void raise_mover(Node *node)
{
    Encoding encoding = output_encoding(node->inputs[0]->producer);
    if (!has_one_scale(encoding))
        return;
    Builder before = builder_before(node);
    node_set_input(node, 0, convert(&before, "DequantizeLinear", node->inputs[0], encoding));
    quantize_outputs(node, encoding);
}

void raise_kernels(PassContext *context, const FloatPlan *plan)
{
    FOR_EACH_NODE_DEEP(node, context->model->graph) {
        if (context->model->arena.failed)
            return;
        if (!float_plan_protects(plan, node))
            continue;
        const Kernel *kernel = kernel_of(node);
        if (kernel && can_raise(node, kernel))
            raise_kernel(context, node, kernel);
        else if (kernel)
            pass_warn(context, "%s stays integer: no float operator can be put in its place",
                      pass_node_name(context, node));
        else if (moves_first_input(node))
            raise_mover(node);
    }
}
