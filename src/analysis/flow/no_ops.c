#include "analysis/flow/no_ops.h"

#include "infer/op.h"
#include "infer/operands.h"
#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/query.h"

enum { SLICE_STEPS = 4 };

static bool keeps_shape_of(const Facts *facts, const Node *node, size_t index)
{
    const Fact *input = fact_of(facts, node_input(node, index));
    return fact_same_shape(input, fact_of(facts, node->outputs[0])) == ANSWER_YES;
}

static Value *if_same_shape(const Facts *facts, const Node *node)
{
    return keeps_shape_of(facts, node, 0) ? node_input(node, 0) : NULL;
}

static Value *if_alone(const Facts *facts, const Node *node)
{
    (void)facts;
    return node->input_count == 1 ? node->inputs[0] : NULL;
}

static Value *if_unsplit(const Facts *facts, const Node *node)
{
    return node->output_count == 1 ? if_same_shape(facts, node) : NULL;
}

static Value *if_same_type(const Facts *facts, const Node *node)
{
    ElementType from = fact_of(facts, node_input(node, 0))->element;
    bool is_same = from != ELEMENT_UNDEFINED && from == fact_of(facts, node->outputs[0])->element;
    return is_same ? node_input(node, 0) : NULL;
}

static Value *if_inferring(const Facts *facts, const Node *node)
{
    (void)facts;
    const Value *mask = node_output(node, 1), *mode = node_input(node, 2);
    bool trains = mode && !(value_constant(mode) && tensor_is_all(value_constant(mode), 0));
    return trains || (mask && value_is_read(mask)) ? NULL : node_input(node, 0);
}

static Value *if_in_order(const Facts *facts, const Node *node)
{
    Ints order = node_ints(node, "perm");
    const Fact *data = fact_of(facts, node_input(node, 0));
    for (size_t i = 0; i < order.count; i++)
        if (order.items[i] != (int64_t)i)
            return NULL;
    return order.count > 0 || (data->has_rank && data->rank <= 1) ? node_input(node, 0) : NULL;
}

static Value *if_whole(const Facts *facts, const Node *node)
{
    IntOperand steps = int_operand(facts, node, SLICE_STEPS, NULL);
    if (!steps.is_known)
        return NULL;
    for (size_t i = 0; i < steps.count; i++)
        if (steps.items[i] <= 0)
            return NULL;
    return if_same_shape(facts, node);
}

static Value *if_unpadded(const Facts *facts, const Node *node)
{
    IntOperand pads = int_operand(facts, node, 1, "pads");
    if (!pads.is_known)
        return NULL;
    for (size_t i = 0; i < pads.count; i++)
        if (pads.items[i] != 0)
            return NULL;
    return node_input(node, 0);
}

static bool holds_only(const Node *node, size_t index, double number)
{
    const Tensor *tensor = value_constant(node_input(node, index));
    return tensor && tensor->count > 0 && tensor_is_all(tensor, number);
}

static Value *beside_neutral(const Facts *facts, const Node *node, double neutral)
{
    size_t sides = node_has_trait(node, OP_COMMUTATIVE) ? 2 : 1;
    for (size_t i = 0; i < sides; i++) {
        if (!holds_only(node, 1 - i, neutral))
            continue;
        if (node->inputs[1 - i]->initializer->rank == 0 || keeps_shape_of(facts, node, i))
            return node_input(node, i);
    }
    return NULL;
}

static Value *beside_zero(const Facts *facts, const Node *node)
{
    return beside_neutral(facts, node, 0);
}

static Value *beside_one(const Facts *facts, const Node *node)
{
    return beside_neutral(facts, node, 1);
}

static Value *if_decided(const Facts *facts, const Node *node)
{
    size_t taken = holds_only(node, 0, 1) ? 1 : holds_only(node, 0, 0) ? 2 : 0;
    return taken && keeps_shape_of(facts, node, taken) ? node_input(node, taken) : NULL;
}

static Value *if_repeated(const Facts *facts, const Node *node)
{
    (void)facts;
    const Node *first = producer_of(node_input(node, 0));
    return node_is(first, node->op_type) && node_input(first, 0) ? node->inputs[0] : NULL;
}

static Value *if_undoing(const Facts *facts, const Node *node)
{
    return if_repeated(facts, node) ? node->inputs[0]->producer->inputs[0] : NULL;
}

/* Each function gives the value that the node's output equals, or NULL. */
static const struct {
    const char *op_type;
    Value *(*source)(const Facts *facts, const Node *node);
} cases[] = {
    {"Abs", if_repeated},       {"Add", beside_zero},       {"And", beside_one},
    {"Cast", if_same_type},     {"CastLike", if_same_type}, {"Concat", if_alone},
    {"Div", beside_one},        {"Dropout", if_inferring},  {"Expand", if_same_shape},
    {"Flatten", if_same_shape}, {"Identity", if_alone},     {"Max", if_alone},
    {"Mean", if_alone},         {"Min", if_alone},          {"Mul", beside_one},
    {"Neg", if_undoing},        {"Not", if_undoing},        {"Or", beside_zero},
    {"Pad", if_unpadded},       {"Pow", beside_one},        {"Relu", if_repeated},
    {"Reshape", if_same_shape}, {"Slice", if_whole},        {"Split", if_unsplit},
    {"Squeeze", if_same_shape}, {"Sub", beside_zero},       {"Sum", if_alone},
    {"Tile", if_same_shape},    {"Transpose", if_in_order}, {"Where", if_decided},
};

Value *no_op_source(const Facts *facts, const Node *node)
{
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (node_is(node, cases[i].op_type) && node_output(node, 0))
            return cases[i].source(facts, node);
    return NULL;
}
