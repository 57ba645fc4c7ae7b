#include "draw/fold.h"

#include "analysis/flow/quantized.h"
#include "ir/query.h"

Status folding_open(Folding *folding, Arena *arena, const Model *model, Error *error)
{
    folding->pinned_nodes = ARENA_ARRAY(arena, bool, model->nodes.count);
    folding->pinned_values = ARENA_ARRAY(arena, bool, model->values.count);
    folding->folded_nodes = ARENA_ARRAY(arena, bool, model->nodes.count);
    return arena_status(arena, error);
}

void folding_pin(Folding *folding, const Node *node, const Value *value)
{
    if (node)
        folding->pinned_nodes[node->id] = true;
    if (value)
        folding->pinned_values[value->id] = true;
}

bool node_is_folded(const Folding *folding, const Node *node)
{
    return node && folding->folded_nodes[node->id];
}

static bool is_only_an_operand(const Folding *folding, const Value *value)
{
    return value && value->uses && !value_is_output(value) && !folding->pinned_values[value->id];
}

bool value_is_folded(const Folding *folding, const Value *value)
{
    if (node_is(value->producer, "Constant"))
        return node_is_folded(folding, value->producer);
    return value->initializer && is_only_an_operand(folding, value);
}

/* Whether one line can tell all about a Q or a DQ: its scale and zero point are constants. */
static bool is_plain_conversion(const Folding *folding, const Node *node)
{
    if (folding->pinned_nodes[node->id] || node->output_count != 1 || !node_input(node, 0) ||
        !node_input(node, 1) || !node->outputs[0] || !value_is_read(node->outputs[0]))
        return false;
    for (size_t i = 1; i < node->input_count; i++)
        if (node->inputs[i] && !value_is_folded(folding, node->inputs[i]))
            return false;
    return true;
}

static bool constant_folds(const Folding *folding, const Node *node)
{
    return node_is(node, "Constant") && !folding->pinned_nodes[node->id] &&
           node->output_count == 1 && is_only_an_operand(folding, node->outputs[0]);
}

static bool quantize_folds(const Folding *folding, const Node *node)
{
    if (!node_is_quantize(node) || !is_plain_conversion(folding, node) ||
        !is_only_an_operand(folding, node->outputs[0]))
        return false;
    /* A second rounding in a row is worth seeing. */
    const Node *before = node->inputs[0]->producer;
    if (node_is_dequantize(before) || node_is_quantize(before))
        return false;
    FOR_EACH_USE(use, node->outputs[0]) {
        if (!node_is_dequantize(use->node) || !is_plain_conversion(folding, use->node))
            return false;
    }
    return true;
}

static bool dequantize_folds(const Folding *folding, const Node *node)
{
    if (!node_is_dequantize(node) || !is_plain_conversion(folding, node))
        return false;
    const Value *input = node->inputs[0];
    if (node_is_quantize(input->producer))
        return node_is_folded(folding, input->producer);
    return value_is_folded(folding, input) && is_only_an_operand(folding, node->outputs[0]);
}

void folding_decide(Folding *folding, const Model *model)
{
    /* Each round rests on those before it, so the order of the nodes does not matter. */
    static bool (*const rounds[])(const Folding *, const Node *) = {
        constant_folds,
        quantize_folds,
        dequantize_folds,
    };
    for (size_t i = 0; i < COUNT_OF(rounds); i++) {
        FOR_EACH_NODE_DEEP(node, model->graph) {
            if (rounds[i](folding, node))
                folding->folded_nodes[node->id] = true;
        }
    }
}

Provenance folding_provenance(const Folding *folding, const Value *value)
{
    Provenance source = {.origin = value};
    if (node_is_folded(folding, value->producer) && node_is_dequantize(value->producer)) {
        source.dequantize = value->producer;
        source.origin = source.dequantize->inputs[0];
    }
    const Node *before = source.origin->producer;
    if (node_is_folded(folding, before) && node_is_quantize(before)) {
        source.quantize = before;
        source.origin = before->inputs[0];
    }
    return source;
}
