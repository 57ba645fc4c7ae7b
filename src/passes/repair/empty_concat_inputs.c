/* A tensor without elements has no range, which stops a calibrator. */
#include "analysis/emptiness.h"
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    if (!node_is(node, "Concat"))
        return false;
    size_t count = node->input_count;
    for (size_t i = count; i-- > 0;) {
        if (!node->inputs[i] || !concat_input_is_needless(facts, node, i))
            continue;
        pass_report(context, "removed the empty input %s of %s",
                    pass_value_name(context, node->inputs[i]), pass_node_name(context, node));
        node_remove_input(node, i);
    }
    return node->input_count < count;
}

const Pass empty_concat_inputs_pass = {
    .name = "empty-concat-inputs",
    .summary = "remove the inputs of a Concat that never have elements",
    .rewrite = rewrite,
};
