#include "passes/channel_arithmetic.h"

#include <math.h>

#include "analysis/values/extremes.h"
#include "ir/query.h"

bool arithmetic_of(Arithmetic *arithmetic, const Node *node)
{
    bool scales = node_is(node, "Mul") || node_is(node, "Div");
    if (!scales && !node_is(node, "Add") && !node_is(node, "Sub"))
        return false;
    size_t operand = node_has_trait(node, OP_COMMUTATIVE) && value_constant(node_input(node, 0));
    *arithmetic =
        (Arithmetic){node, value_constant(node_input(node, 1 - operand)), operand, scales};
    return arithmetic->constant != NULL;
}

static bool varies_only_by_channel(const Tensor *tensor, ChannelPlace channels)
{
    if (tensor->rank > channels.rank)
        return false;
    size_t first_axis = channels.rank - tensor->rank;
    for (size_t i = 0; i < tensor->rank; i++) {
        bool is_channel =
            first_axis + i == channels.axis && (size_t)tensor->dims[i] == channels.count;
        if (tensor->dims[i] != 1 && !is_channel)
            return false;
    }
    return true;
}

double *arithmetic_by_channel(Arena *arena, const Arithmetic *arithmetic, ChannelPlace channels)
{
    const Node *node = arithmetic->node;
    const Tensor *tensor = arithmetic->constant;
    if (!varies_only_by_channel(tensor, channels))
        return NULL;
    double *numbers = ARENA_ARRAY(arena, double, channels.count);
    for (size_t i = 0; numbers && i < channels.count; i++) {
        double number = tensor_real(tensor, i % tensor->count);
        numbers[i] = node_is(node, "Div") ? 1 / number : node_is(node, "Sub") ? -number : number;
        if (!isless(fabs(numbers[i]), MILDEST_MASK))
            return NULL;
    }
    return numbers;
}
