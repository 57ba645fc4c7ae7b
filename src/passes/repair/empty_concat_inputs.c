/* A tensor without elements has no range, which stops a calibrator. */
#include "analysis/values/emptiness.h"
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    if (!node_is(node, "Concat"))
        return false;
    size_t count = node->input_count, kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (concat_input_is_needless(facts, node, i))
            pass_report(context, "removed the empty input %s of %s",
                        pass_value_name(context, node->inputs[i]), pass_node_name(context, node));
        else if (kept++ < i)
            node_set_input(node, kept - 1, node->inputs[i]);
    }
    while (node->input_count > kept)
        node_remove_input(node, node->input_count - 1);
    return kept < count;
}

const Pass empty_concat_inputs_pass = {
    .name = "empty-concat-inputs",
    .summary = "remove the inputs of a Concat that never have elements",
    .rewrite = rewrite,
};
