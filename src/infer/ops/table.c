/* Finding a node's row in the operator table. */
#include "infer/ops/table.h"

#include "infer/signatures/table.h"

enum { LAST_INPUT_BIT = 31, OPERAND_WIDTH = 3 };

static const OpTable *const tables[DOMAIN_COUNT] = {
    [DOMAIN_ONNX] = &onnx_ops,           [DOMAIN_ML] = &ml_ops,
    [DOMAIN_PREVIEW] = &preview_ops,     [DOMAIN_TRAINING] = &training_ops,
    [DOMAIN_MICROSOFT] = &microsoft_ops, [DOMAIN_TENSORRT] = &tensorrt_ops,
    [DOMAIN_MMDEPLOY] = &mmdeploy_ops,
};

/* The last row that does not sort after this name and version, if it has the name. */
static const Op *search(const OpTable *table, const char *name, int64_t opset)
{
    const Op *found = NULL;
    size_t low = 0, high = table->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const Op *row = &table->rows[middle];
        int order = row->name[0] != name[0] ? row->name[0] - name[0] : strcmp(row->name, name);
        if (order > 0 || (order == 0 && row->since > opset)) {
            high = middle;
            continue;
        }
        found = order == 0 ? row : NULL;
        low = middle + 1;
    }
    return found;
}

const Op *op_find(const Node *node)
{
    OperatorSet set = operator_set(node->domain, node->op_type, node_opset(node));
    const OpTable *table = tables[set.domain];
    const Op *op = table ? search(table, node->op_type, set.opset) : NULL;
    if (!op || !set.is_newer)
        return op;
    const Signature *newest = node_signature(node);
    return newest && !node_misfits(NULL, node, newest, NULL) ? op : NULL;
}

bool node_has_trait(const Node *node, unsigned traits)
{
    const Op *op = node ? op_find(node) : NULL;
    return op && op->traits & traits;
}

/* Past the last bit, a set repeats itself with the period of a tensor, its scale and zero point. */
static bool set_has(InputSet set, size_t index)
{
    if (index > LAST_INPUT_BIT)
        index = LAST_INPUT_BIT + 1 - OPERAND_WIDTH + (index - LAST_INPUT_BIT - 1) % OPERAND_WIDTH;
    return set >> index & 1;
}

bool node_input_decides_shape(const Node *node, size_t index)
{
    const Op *op = op_find(node);
    return op && set_has(op->shape_inputs, index);
}

bool node_input_is_data(const Node *node, size_t index)
{
    const Op *op = op_find(node);
    return op && set_has(op->data_inputs, index);
}
