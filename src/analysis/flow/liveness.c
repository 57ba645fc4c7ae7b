#include "analysis/flow/liveness.h"

#include "ir/query.h"

typedef struct {
    Arena *arena;
    Liveness liveness;
    NodeList pending;
} Search;

static void reach_value(Search *search, const Value *value)
{
    Node *producer = value ? value->producer : NULL;
    if (producer && !search->liveness.nodes[producer->id]) {
        search->liveness.nodes[producer->id] = true;
        VECTOR_PUSH(search->arena, &search->pending, producer);
    }
}

static void reach_outputs(Search *search, const Graph *graph)
{
    for (size_t i = 0; i < graph->outputs.count; i++)
        reach_value(search, graph->outputs.items[i].value);
}

Liveness liveness_find(Arena *arena, const Model *model)
{
    Search search = {.arena = arena};
    search.liveness = (Liveness){
        .nodes = ARENA_ARRAY(arena, bool, model->nodes.count),
        .node_count = model->nodes.count,
    };
    if (!search.liveness.nodes)
        return (Liveness){0};

    reach_outputs(&search, model->graph);
    for (size_t i = 0; i < model->functions.count; i++)
        reach_outputs(&search, model->functions.items[i]->body);
    while (search.pending.count > 0) {
        const Node *node = search.pending.items[--search.pending.count];
        for (size_t i = 0; i < node->input_count; i++)
            reach_value(&search, node->inputs[i]);
        for (size_t i = 0; i < node->subgraphs.count; i++)
            reach_outputs(&search, node->subgraphs.items[i]);
    }
    return arena->failed ? (Liveness){0} : search.liveness;
}

bool node_is_dead(const Liveness *liveness, const Node *node)
{
    return node->id < liveness->node_count && !liveness->nodes[node->id];
}
