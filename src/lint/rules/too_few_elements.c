#include <inttypes.h>

#include "infer/operands.h"
#include "ir/attribute.h"
#include "lint/rule.h"

/* How many elements the node needs along its axis, whatever the input; 0 if that is not known. */
static int64_t elements_needed(const Facts *facts, const Node *node)
{
    bool is_top = node_is(node, "TopK");
    if (is_top && node_attribute(node, "k"))
        return node_int(node, "k", 0);
    IntOperand numbers = int_operand(facts, node, 1, NULL);
    int64_t needed = 0;
    for (size_t i = 0; numbers.is_known && i < numbers.count; i++) {
        int64_t number = MIN(MAX(numbers.items[i], INT32_MIN), INT32_MAX);
        needed = MAX(needed, is_top ? number : number < 0 ? -number : number + 1);
    }
    return needed;
}

static void examine(Lint *lint, const Node *node)
{
    const Value *input = node_input(node, 0);
    const Fact *fact = fact_of(lint->facts, input);
    size_t axis;
    if (!fact_axis(&axis, fact, node_int(node, "axis", node_is(node, "TopK") ? -1 : 0)) ||
        !expr_depends_on_data(fact->dims[axis]))
        return;
    int64_t needed = elements_needed(lint->facts, node);
    if (needed == 0 || expr_least(fact->dims[axis]) >= needed)
        return;
    Finding *finding =
        lint_at_node(lint, node, "%s needs %" PRId64 " element%s of %s %s, which can have fewer",
                     lint_node(lint, node), needed, plural((size_t)needed), lint_name(lint, input),
                     lint_shape(lint, input));
    finding->tensor = input;
    lint_blame_emptiness(lint, finding, input);
    finding->consequence = "On an input that leaves too few, such as an empty picture, the runtime "
                           "stops with \"Non-zero status code returned\".";
    finding->help = "Tracing froze the number. Compute it from the tensor's size in the source, or "
                    "pad the tensor.";
}

/* A subgraph may be entered only when there are enough. */
static void check(Lint *lint)
{
    FOR_EACH_NODE(node, lint->model->graph)
        if ((node_is(node, "TopK") || node_is(node, "Gather")) &&
            !node_is_dead(lint_liveness(lint), node))
            examine(lint, node);
}

const Rule too_few_elements_rule = {
    .name = "too-few-elements",
    .severity = SEVERITY_WARNING,
    .summary = "a constant count or index follows a filter",
    .detects = "A TopK with a constant k, or a Gather with constant indices, along an axis whose "
               "size depends on the contents of a tensor, as after NonZero or NonMaxSuppression. "
               "A k that is limited to that size is fine, and so is a node inside an If.",
    .harm = "The model works on the picture that it was traced with, and fails on one with fewer "
            "objects.",
    .remedy = "In the source, take the least of k and the size, or select before filtering.",
    .check = check,
};
