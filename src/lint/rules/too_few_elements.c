#include <inttypes.h>

#include "infer/operands.h"
#include "ir/attribute.h"
#include "lint/rule.h"

static int64_t bounded(int64_t number)
{
    return MIN(MAX(number, INT32_MIN), INT32_MAX);
}

/* The size that constant indices need: those from `first` on, at every `step`. */
static int64_t size_for_indices(const Tensor *indices, size_t first, size_t step)
{
    int64_t needed = 0;
    for (size_t i = first; tensor_is_readable(indices) && i < indices->count; i += step) {
        int64_t index = bounded(tensor_int(indices, i));
        needed = MAX(needed, index < 0 ? -index : index + 1);
    }
    return needed;
}

/* How many elements the node needs along its axis, whatever the input; 0 if that is not known. */
static int64_t elements_needed(const Facts *facts, const Node *node)
{
    if (!node_is(node, "TopK") && !node_is(node, "Split"))
        return size_for_indices(fact_of(facts, node_input(node, 1))->constant, 0, 1);
    IntOperand counts = int_operand(facts, node, 1, "split");
    int64_t needed = node_int(node, node_is(node, "TopK") ? "k" : "num_outputs", 0);
    needed = MAX(bounded(needed), 0);
    for (size_t i = 0; counts.is_known && i < counts.count; i++)
        needed += MAX(bounded(counts.items[i]), 0);
    return needed;
}

static bool can_have_fewer(const Expr *size, int64_t needed)
{
    return size && needed > 0 && expr_depends_on_data(size) && expr_least(size) < needed;
}

/* Each row of indices names a place on the leading axes. The first of those that may be short. */
static const Expr *addressed_size(int64_t *needed, const Facts *facts, const Node *node)
{
    const Fact *input = fact_of(facts, node_input(node, 0));
    const Tensor *indices = fact_of(facts, node_input(node, 1))->constant;
    size_t depth = indices && indices->rank > 0 ? (size_t)indices->dims[indices->rank - 1] : 0;
    size_t first = (size_t)node_int(node, "batch_dims", 0);
    for (size_t axis = first; axis < input->rank && axis - first < depth; axis++) {
        *needed = size_for_indices(indices, axis - first, depth);
        if (can_have_fewer(input->dims[axis], *needed))
            return input->dims[axis];
    }
    return NULL;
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

/* Each gives the size that must be at least `needed`, or NULL. */
static const struct {
    const char *op_type;
    const Expr *(*size)(int64_t *needed, const Facts *facts, const Node *node);
} counters[] = {
    {"Gather", size_along_axis},   {"GatherElements", size_along_axis},
    {"GatherND", addressed_size},  {"Reshape", reshaped_size},
    {"Scatter", size_along_axis},  {"ScatterElements", size_along_axis},
    {"ScatterND", addressed_size}, {"Split", size_along_axis},
    {"TopK", size_along_axis},
};

static void examine(Lint *lint, const Node *node)
{
    const Value *input = node_input(node, 0);
    const Expr *size = NULL;
    int64_t needed = 0;
    for (size_t i = 0; i < COUNT_OF(counters); i++)
        if (node_is(node, counters[i].op_type))
            size = counters[i].size(&needed, lint->facts, node);
    if (!can_have_fewer(size, needed) || node_is_dead(lint_liveness(lint), node))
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
        examine(lint, node);
}

const Rule too_few_elements_rule = {
    .name = "too-few-elements",
    .severity = SEVERITY_WARNING,
    .summary = "a constant count or index follows a filter",
    .detects = "A TopK with a constant k, a gather or scatter at constant indices, a Split by "
               "num_outputs, or a Split or Reshape to constant sizes, along an axis whose size "
               "depends on the contents of a tensor, as after NonZero or NonMaxSuppression. "
               "A k that is limited to that size is fine, and so is a node inside an If.",
    .harm = "The model works on the picture that it was traced with, and fails on one with fewer "
            "objects.",
    .remedy = "In the source, take the least of k and the size, or select before filtering.",
    .check = check,
};
