#include "analysis/values/ranges.h"

#include "analysis/flow/quantized.h"
#include "analysis/values/ranges/flow.h"
#include "analysis/weights/weights.h"
#include "ir/query.h"
#include "ir/schedule.h"

enum { LARGEST_FIXED_WEIGHT = 256 };

/* Learned weights are not worth a scan: their layer's output is a guess anyway. */
static bool dequantizes_weight(const Node *node)
{
    const Tensor *stored = value_stored_tensor(node_input(node, 0));
    const Value *output = node_output(node, 0);
    return stored && stored->count > LARGEST_FIXED_WEIGHT && output && output->uses &&
           node_is_weighted(output->uses->node);
}

/* NULL leaves it to flow_value, which reads a constant only when some node needs its range. */
static const Range *flow_node(Ranges *ranges, const Node *node, size_t output)
{
    if (node_is_quantize(node) || node_is(node, "DynamicQuantizeLinear"))
        return output == 0 ? flow_value(ranges, node_input(node, 0)) : NULL;
    if (node_is_dequantize(node))
        return dequantizes_weight(node) ? &typical_range : flow_operand(ranges, node, 0);

    const Fact *fact = fact_of(ranges->facts, node->outputs[output]);
    if (fact->constant || fact->element == ELEMENT_BOOL)
        return NULL;
    const Range *range = range_of_elements(ranges, fact);
    if (!range)
        range = flow_arithmetic(ranges, node, output);
    if (!range)
        range = flow_join(ranges, node, output);
    return range ? range : flow_movement(ranges, node, output);
}

const Ranges *ranges_find(Arena *arena, const Model *model, const Facts *facts)
{
    Ranges *ranges = ARENA_NEW(arena, Ranges);
    const Range **by_value = ARENA_ARRAY(arena, const Range *, model->values.count);
    if (!ranges || !by_value)
        return NULL;
    *ranges = (Ranges){arena, facts, model->values.count, by_value};

    NodeList schedule = schedule_deep(arena, model->graph);
    for (size_t i = 0; i < schedule.count; i++) {
        const Node *node = schedule.items[i];
        for (size_t k = 0; k < node->output_count; k++)
            if (node->outputs[k])
                by_value[node->outputs[k]->id] = flow_node(ranges, node, k);
    }
    return arena->failed ? NULL : ranges;
}

const Range *range_of(const Ranges *ranges, const Value *value)
{
    const Range *range =
        ranges && value && value->id < ranges->count ? ranges->by_value[value->id] : NULL;
    return range ? range : &typical_range;
}
