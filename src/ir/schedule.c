#include "ir/schedule.h"

#include "ir/order.h"

static void append_graph(NodeList *schedule, Arena *arena, const Graph *graph)
{
    NodeList nodes = graph_order(arena, graph).nodes;
    for (size_t i = 0; i < nodes.count; i++) {
        Node *node = nodes.items[i];
        for (size_t k = 0; k < node->subgraphs.count; k++)
            append_graph(schedule, arena, node->subgraphs.items[k]);
        VECTOR_PUSH(arena, schedule, node);
    }
}

NodeList schedule_deep(Arena *arena, const Graph *graph)
{
    NodeList schedule = {0};
    append_graph(&schedule, arena, graph);
    return schedule;
}
