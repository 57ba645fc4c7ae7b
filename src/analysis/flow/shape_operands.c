#include "analysis/flow/shape_operands.h"

#include "analysis/flow/quantized.h"
#include "ir/query.h"

typedef struct {
    Arena *arena;
    const Node **deciders;
    ValueList pending;
} Search;

static void reach(Search *search, Value *value, const Node *decider)
{
    if (!value || search->deciders[value->id])
        return;
    search->deciders[value->id] = decider;
    VECTOR_PUSH(search->arena, &search->pending, value);
}

/* Past these, a value is an ordinary activation, whose rounding is a matter of accuracy. */
static bool ends_search(const Node *node)
{
    return node_has_trait(node, OP_READS_SHAPE | OP_DATA_DEPENDENT | OP_RANKS) ||
           node_is_weighted(node) || !op_find(node);
}

static void follow(Search *search, const Value *value)
{
    const Node *node = value->producer, *decider = search->deciders[value->id];
    if (!node || ends_search(node))
        return;
    if (node_is(node, "If")) {
        for (size_t i = 0; i < node->subgraphs.count; i++) {
            const PortList *outputs = &node->subgraphs.items[i]->outputs;
            if (value->output_index < outputs->count)
                reach(search, outputs->items[value->output_index].value, decider);
        }
    } else if (node_is_conversion(node)) {
        reach(search, node_input(node, 0), decider);
    } else if (node->subgraphs.count == 0) {
        for (size_t i = 0; i < node->input_count; i++)
            reach(search, node->inputs[i], decider);
    }
}

const Node *const *shape_operands_find(Arena *arena, const Model *model)
{
    Search search = {arena, ARENA_ARRAY(arena, const Node *, model->values.count), {0}};
    if (!search.deciders)
        return NULL;
    FOR_EACH_NODE_DEEP(node, model->graph)
        for (size_t i = 0; i < node->input_count; i++)
            if (!node_has_trait(node, OP_DATA_DEPENDENT) && node_input_decides_shape(node, i))
                reach(&search, node->inputs[i], node);
    while (search.pending.count > 0)
        follow(&search, search.pending.items[--search.pending.count]);
    return arena->failed ? NULL : search.deciders;
}
