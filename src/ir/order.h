/* The order in which a graph's nodes can run. */
#ifndef IR_ORDER_H
#define IR_ORDER_H

#include "ir/model.h"

typedef struct {
    /* Every node, after all that it or its subgraphs read. A sorted graph keeps its order. */
    NodeList nodes;
    Node *first_early; /* the first that the graph lists before one it depends on, or NULL */
    NodeList cycle;    /* one cycle, each node reading the next; then `nodes` breaks it somewhere */
} Order;

/* Takes linear time and no stack. The lists are incomplete if the arena fails. */
Order graph_order(Arena *arena, const Graph *graph);

#endif
