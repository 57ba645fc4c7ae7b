#include <inttypes.h>

#include "infer/operands.h"
#include "ir/attribute.h"
#include "lint/rule.h"

/* How many elements the node needs along its axis, whatever the input; 0 if that is not known. */
static int64_t elements_needed(const Facts *facts, const Node *node)
{
    bool is_top = node_is(node, "TopK"), is_split = node_is(node, "Split");
    if (is_top && node_attribute(node, "k"))
        return node_int(node, "k", 0);
    IntOperand numbers = int_operand(facts, node, 1, "split");
    int64_t needed = 0;
    for (size_t i = 0; numbers.is_known && i < numbers.count; i++) {
        int64_t number = MIN(MAX(numbers.items[i], INT32_MIN), INT32_MAX);
        if (is_split)
            needed += MAX(number, 0);
        else
            needed = MAX(needed, is_top ? number : number < 0 ? -number : number + 1);
    }
    return needed;
}

/* The size of a Reshape's input, if that varies while the target is all numbers. */
static const Expr *reshaped_size(int64_t *needed, const Facts *facts, const Node *node)
{
    const Fact *input = fact_of(facts, node_input(node, 0));
    IntOperand target = int_operand(facts, node, 1, "shape");
    *needed = target.is_known;
    for (size_t i = 0; target.is_known && i < target.count; i++)
        if (target.items[i] < 1 || __builtin_mul_overflow(*needed, target.items[i], needed))
            return NULL;
    const Expr *size = input->rank > 0 ? input->dims[0] : NULL;
    for (size_t axis = 1; axis < input->rank; axis++)
        size = expr_multiply(size, input->dims[axis]);
    return size;
}

static const Expr *size_along_axis(int64_t *needed, const Facts *facts, const Node *node)
{
    const Fact *input = fact_of(facts, node_input(node, 0));
    size_t axis;
    *needed = elements_needed(facts, node);
    bool has_axis = fact_axis(&axis, input, node_int(node, "axis", node_is(node, "TopK") ? -1 : 0));
    return has_axis ? input->dims[axis] : NULL;
}

static void examine(Lint *lint, const Node *node)
{
    const Value *input = node_input(node, 0);
    int64_t needed;
    const Expr *size = node_is(node, "Reshape") ? reshaped_size(&needed, lint->facts, node)
                                                : size_along_axis(&needed, lint->facts, node);
    if (!size || needed == 0 || !expr_depends_on_data(size) || expr_least(size) >= needed)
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

static bool may_hold_a_count(const Node *node)
{
    return node_is(node, "TopK") || node_is(node, "Gather") || node_is(node, "GatherElements") ||
           node_is(node, "Split") || node_is(node, "Reshape");
}

/* A subgraph may be entered only when there are enough. */
static void check(Lint *lint)
{
    FOR_EACH_NODE(node, lint->model->graph)
        if (may_hold_a_count(node) && !node_is_dead(lint_liveness(lint), node))
            examine(lint, node);
}

const Rule too_few_elements_rule = {
    .name = "too-few-elements",
    .severity = SEVERITY_WARNING,
    .summary = "a constant count or index follows a filter",
    .detects = "A TopK with a constant k, a Gather with constant indices, or a Split or Reshape to "
               "constant sizes, along an axis whose "
               "size depends on the contents of a tensor, as after NonZero or NonMaxSuppression. "
               "A k that is limited to that size is fine, and so is a node inside an If.",
    .harm = "The model works on the picture that it was traced with, and fails on one with fewer "
            "objects.",
    .remedy = "In the source, take the least of k and the size, or select before filtering.",
    .check = check,
};
