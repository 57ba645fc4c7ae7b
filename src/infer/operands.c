#include "infer/operands.h"

#include "ir/attribute.h"
#include "ir/query.h"

/* A constant that a rewrite has just made is newer than the facts. */
static bool read_input(IntOperand *operand, const Value *input, const Fact *fact)
{
    const Tensor *constant = value_constant(input) ? input->initializer : fact->constant;
    if (tensor_is_readable(constant))
        operand->count = constant->count;
    else if (!fact_static_count(&operand->count, fact))
        return false;
    if (operand->count > MAX_RANK)
        return false;
    for (size_t i = 0; i < operand->count; i++) {
        if (tensor_is_readable(constant))
            operand->items[i] = tensor_int(constant, i);
        else if (!fact->elements || !expr_number(&operand->items[i], fact->elements[i]))
            return false;
    }
    return true;
}

IntOperand int_operand(const Facts *facts, const Node *node, size_t index, const char *attribute)
{
    IntOperand operand = {.is_known = true};
    const Value *input = node_input(node, index);
    if (input)
        return read_input(&operand, input, fact_of(facts, input)) ? operand : (IntOperand){0};
    Ints ints = attribute ? node_ints(node, attribute) : (Ints){0};
    if (ints.count > MAX_RANK)
        return (IntOperand){0};
    for (; operand.count < ints.count; operand.count++)
        operand.items[operand.count] = ints.items[operand.count];
    return operand;
}

bool fact_axis(size_t *index, const Fact *fact, int64_t axis)
{
    int64_t rank = (int64_t)fact->rank;
    if (!fact->has_rank || axis < -rank || axis >= rank)
        return false;
    *index = (size_t)(axis < 0 ? axis + rank : axis);
    return true;
}

bool slice_start(size_t *start, const Facts *facts, const Node *node, size_t axis)
{
    const Fact *data = fact_of(facts, node->inputs[0]);
    IntOperand starts = int_operand(facts, node, 1, "starts");
    IntOperand axes = int_operand(facts, node, 3, "axes");
    IntOperand steps = int_operand(facts, node, 4, NULL);
    size_t cut;
    int64_t size;
    if (starts.count != 1 || !axes.is_known || !steps.is_known ||
        (steps.count > 0 && steps.items[0] != 1) || !fact_axis(&cut, data, axes.items[0]) ||
        cut != axis || !expr_number(&size, data->dims[axis]))
        return false;
    int64_t first = starts.items[0];
    *start = (size_t)(first < 0 ? MAX(first + size, 0) : MIN(first, size));
    return true;
}
