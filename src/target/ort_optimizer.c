#include "target/ort_optimizer.h"

#include "analysis/flow/no_ops.h"
#include "target/fusion.h"
#include "target/optimizer/edge.h"

static const char channel_harm[] =
    "makes an integer kernel of the node, which takes one scale for an activation and fails";

static const struct {
    EdgeTest *applies;
    OptimizerFault fault;
} faults[] = {
    {pads_a_pool,
     {"1.20 to 1.26",
      "merges the Pad into the pool, which then miscounts the zeros or refuses so wide a border",
      .cure = CURE_NEGATIVE_ZERO}},
    {pads_an_average,
     {"1.20", "merges the Pad into the pool, which then leaves the zeros out of the average",
      .cure = CURE_NEGATIVE_ZERO, .is_past = true}},
    {transposes_for_cubic_resize,
     {"1.20 to 1.32", "may move the Transpose past the Resize, which then refuses to shrink",
      .cure = CURE_POOL}},
    {transposes_an_output_for_gemm,
     {"1.24 and 1.26", "merges the Transpose into the product, loses the output and fails to load",
      .cure = CURE_FENCE}},
    {adds_before_odd_norm,
     {"1.18 and 1.24", "fuses both into a kernel that knows only the last axis, and fails",
      .cure = CURE_FENCE}},
    {normalizes_by_another_power,
     {"1.20 to 1.26", "takes the norm for one of squares, whatever its Pow says",
      .cure = CURE_FENCE}},
    {normalizes_with_one_scale,
     {"1.20", "fuses the norm into a kernel that needs a scale for each element, and fails",
      .cure = CURE_FENCE, .is_past = true}},
    {normalizes_widened_halves,
     {"1.24", "fuses the norm with the Cast before it, and fails to load", .cure = CURE_FENCE}},
    {normalizes_stacked_product,
     {"1.20", "makes a Gemm of both, which takes only matrices, and fails to load",
      .cure = CURE_FENCE, .is_past = true}},
    {adds_to_int8_product,
     {"1.32", "adds a Q of the wrong type, and fails to load", .cure = CURE_FENCE}},
    {spreads_without_zero_point,
     {"1.18 to 1.26", "rounds the result again as uint8, which erases the negative values",
      .cure = CURE_ZERO_POINT}},
    {spreads_int8, {"1.32", "adds a Q of the wrong type, and fails to load", .cure = CURE_FENCE}},
    {spreads_int32,
     {"1.24 and 1.26", "rounds the result again as uint8, or fails to load", .cure = CURE_FENCE}},
    {reads_scale_per_channel, {"1.24 and 1.26", channel_harm, .cure = CURE_FENCE}},
    {writes_scale_per_channel, {"1.24 and 1.26", channel_harm, .cure = CURE_FENCE}},
};

/* 1.24 and 1.26 drop these before they fuse. Other no-ops stay, so a fence can stand. */
bool ort_eliminates(const Facts *facts, const Node *node)
{
    static const char *const operators[] = {"Add",      "Cast", "Div",   "Dropout", "Expand",
                                            "Identity", "Mul",  "Slice", "Sub"};
    return node_is_any(node, operators, COUNT_OF(operators)) && no_op_source(facts, node) != NULL;
}

/* From what the reader is left with once the nodes that change nothing are gone. */
static Edge edge_to(const Facts *facts, const Value *value, const Use *use)
{
    bool is_private = value_only_user(value) != NULL;
    for (size_t i = 0; i < LONGEST_CHAIN && ort_eliminates(facts, value->producer); i++) {
        value = no_op_source(facts, value->producer);
        is_private &= value_only_user(value) != NULL;
    }
    return (Edge){facts, value, value->producer, use->node, use->index, is_private};
}

Node *ort_producer(const Facts *facts, const Value *value)
{
    return edge_to(facts, value, &(Use){0}).value->producer;
}

const OptimizerFault *ort_optimizer_fault(const Facts *facts, const Value *value, const Use *use)
{
    const Edge edge = value ? edge_to(facts, value, use) : (Edge){0};
    if (!edge.producer)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (faults[i].applies(&edge))
            return &faults[i].fault;
    return NULL;
}

OptimizerCure fault_cure(const OptimizerFault *fault, const Facts *facts, const Value *value)
{
    /* Integers have one zero. An old Pad's fill is an attribute, whose sign the runtime ignores. */
    bool lacks_sign = !element_is_float(fact_of(facts, value)->element) ||
                      node_attribute(ort_producer(facts, value), "pads");
    return fault->cure == CURE_NEGATIVE_ZERO && lacks_sign ? CURE_FENCE : fault->cure;
}

bool node_is_fence(const Facts *facts, const Node *node)
{
    if (!(node_is(node, "Sum") || node_is(node, "Concat")) || node->input_count != 1 ||
        !node_output(node, 0))
        return false;
    if (node_is(node, "Sum") && node_parts_quantized_group(node))
        return true;
    FOR_EACH_USE(use, node->outputs[0]) {
        const OptimizerFault *fault = ort_optimizer_fault(facts, node->inputs[0], use);
        if (fault && fault_cure(fault, facts, node->inputs[0]) == CURE_FENCE)
            return true;
    }
    return false;
}
