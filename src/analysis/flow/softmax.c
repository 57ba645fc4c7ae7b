#include "analysis/flow/softmax.h"

#include "analysis/flow/quantized.h"
#include "ir/attribute.h"
#include "ir/query.h"

bool node_ends_softmax(const Node *node)
{
    if (!node_is(node, "Div"))
        return same_string(node_float_op(node), "Softmax");
    const Value *powers = node_input(node, 0), *total = node_input(node, 1);
    return powers && total && node_is(powers->producer, "Exp") &&
           node_is(total->producer, "ReduceSum") && node_input(total->producer, 0) == powers &&
           node_int(total->producer, "keepdims", 1);
}
