/* Finds, for each value without a type or a rank, the node at which that was lost. */
#include "infer/engine/engine.h"

/* In the table by value; any other entry is one more than the index of a loss. */
#define NOT_LOST 0
#define LOST_AT_SOURCE SIZE_MAX

static size_t blame_of(const Facts *facts, const size_t *blames, const Value *value)
{
    if (!value || fact_is_complete(fact_of(facts, value)))
        return NOT_LOST;
    return blames[value->id] == NOT_LOST ? LOST_AT_SOURCE : blames[value->id];
}

static size_t inherited_blame(const Facts *facts, const size_t *blames, const Node *node)
{
    size_t blame = NOT_LOST;
    for (size_t i = 0; i < node->input_count && blame == NOT_LOST; i++)
        blame = blame_of(facts, blames, node->inputs[i]);
    for (size_t i = 0; i < node->subgraphs.count; i++) {
        const PortList *outputs = &node->subgraphs.items[i]->outputs;
        for (size_t k = 0; k < outputs->count && blame == NOT_LOST; k++) {
            size_t inner = blame_of(facts, blames, outputs->items[k].value);
            blame = inner == LOST_AT_SOURCE ? NOT_LOST : inner;
        }
    }
    return blame;
}

static size_t add_loss(Facts *facts, const Node *node, bool is_unknown_operator)
{
    VECTOR_PUSH(&facts->arena, &facts->notes.losses, (Loss){node, is_unknown_operator, 0});
    return facts->arena.failed ? LOST_AT_SOURCE : facts->notes.losses.count;
}

static void blame_node(Facts *facts, size_t *blames, const Node *node)
{
    size_t lost = 0;
    for (size_t i = 0; i < node->output_count; i++)
        lost += node->outputs[i] && !fact_is_complete(fact_of(facts, node->outputs[i]));
    if (lost == 0 && node_output(node, 0))
        return;
    bool is_unknown = !op_find(node) && !node_callee(node);
    size_t blame = is_unknown ? add_loss(facts, node, true) : inherited_blame(facts, blames, node);
    if (lost == 0)
        return;
    if (blame == NOT_LOST)
        blame = add_loss(facts, node, false);
    if (blame != LOST_AT_SOURCE)
        facts->notes.losses.items[blame - 1].values += lost;
    for (size_t i = 0; i < node->output_count; i++) {
        if (node->outputs[i])
            blames[node->outputs[i]->id] = blame;
    }
}

static void blame_graph(Engine *engine, size_t *blames, const Graph *graph)
{
    const NodeList *nodes = engine_order(engine, graph);
    for (size_t i = 0; i < nodes->count; i++) {
        const Node *node = nodes->items[i];
        for (size_t k = 0; k < node->subgraphs.count; k++)
            blame_graph(engine, blames, node->subgraphs.items[k]);
        blame_node(engine->facts, blames, node);
    }
}

void note_losses(Engine *engine)
{
    size_t *blames = ARENA_ARRAY(&engine->scratch, size_t, engine->facts->count);
    if (blames)
        blame_graph(engine, blames, engine->facts->model->graph);
}
