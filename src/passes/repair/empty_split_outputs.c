/* A calibrator measures each output of a Split, even an empty one that nothing reads. */
#include "infer/operands.h"
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"
#include "target/ort_support.h"

enum { SIZES = 1 };

static bool is_needless(const Node *node, IntOperand sizes, size_t index)
{
    return sizes.items[index] == 0 && node->outputs[index] && !value_is_read(node->outputs[index]);
}

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    if (!node_is(node, "Split"))
        return false;
    if (ort_refuses_empty_part(facts, node) && split_list_sizes(facts, node)) {
        pass_report(context, "listed the sizes of %s", pass_node_name(context, node));
        return true;
    }
    IntOperand sizes = int_operand(facts, node, SIZES, "split");
    if (!sizes.is_known || sizes.count != node->output_count)
        return false;
    size_t needless = 0;
    for (size_t i = 0; i < sizes.count; i++)
        needless += is_needless(node, sizes, i);
    if (needless == 0 || needless == sizes.count)
        return false;
    int64_t *kept_sizes = ARENA_ARRAY(&context->scratch, int64_t, sizes.count);
    if (!kept_sizes)
        return false;

    size_t kept = 0;
    for (size_t i = 0; i < sizes.count; i++) {
        Value *output = node->outputs[i];
        bool goes = is_needless(node, sizes, i);
        node_set_output(node, i, NULL);
        if (goes) {
            pass_report(context, "removed the empty output %s of %s",
                        pass_value_name(context, output), pass_node_name(context, node));
            value_remove(output);
        } else {
            kept_sizes[kept] = sizes.items[i];
            node_set_output(node, kept++, output);
        }
    }
    node_trim(node);
    if (node_input(node, SIZES))
        node_set_constant_ints(node, SIZES, "split", kept_sizes, kept);
    else
        node_set_ints(node, "split", kept_sizes, kept);
    return true;
}

const Pass empty_split_outputs_pass = {
    .name = "empty-split-outputs",
    .summary = "list the sizes of a Split with an empty part, and remove it if nothing reads it",
    .rewrite = rewrite,
};
