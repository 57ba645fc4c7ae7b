#include "ir/order.h"

#include "ir/query.h"

typedef enum { UNSEEN, OPEN, PLACED } Mark;

typedef struct {
    Node *node;
    size_t first_read, next_read; /* its part of `reads` runs to the end of that list */
} Frame;

typedef struct {
    Arena *arena;
    const Graph *graph;
    size_t least_id;
    uint8_t *marks;
    VECTOR(Frame) stack;
    ValueList reads;
    Order order;
} Search;

static uint8_t *mark_of(const Search *search, const Node *node)
{
    return &search->marks[node->id - search->least_id];
}

static void open_node(Search *search, Node *node)
{
    *mark_of(search, node) = OPEN;
    size_t first = search->reads.count;
    VECTOR_PUSH(search->arena, &search->stack, (Frame){node, first, first});
    node_list_reads(&search->reads, search->arena, node);
}

static void note_cycle(Search *search, const Node *start)
{
    size_t first = search->stack.count - 1;
    while (search->stack.items[first].node != start)
        first--;
    for (size_t i = first; i < search->stack.count; i++)
        VECTOR_PUSH(search->arena, &search->order.cycle, search->stack.items[i].node);
}

static void place(Search *search, Node *root)
{
    open_node(search, root);
    while (search->stack.count > 0 && !search->arena->failed) {
        Frame *frame = &search->stack.items[search->stack.count - 1];
        if (frame->next_read == search->reads.count) {
            *mark_of(search, frame->node) = PLACED;
            VECTOR_PUSH(search->arena, &search->order.nodes, frame->node);
            search->reads.count = frame->first_read;
            search->stack.count--;
            continue;
        }
        Node *producer = search->reads.items[frame->next_read++]->producer;
        if (!producer || producer->graph != search->graph || *mark_of(search, producer) == PLACED)
            continue;
        if (!search->order.first_early)
            search->order.first_early = root;
        if (*mark_of(search, producer) == UNSEEN)
            open_node(search, producer);
        else if (search->order.cycle.count == 0)
            note_cycle(search, producer);
    }
}

Order graph_order(Arena *arena, const Graph *graph)
{
    /* Marks span only this graph's ids, so that many small subgraphs stay cheap. */
    Search search = {.arena = arena, .graph = graph, .least_id = SIZE_MAX};
    size_t greatest_id = 0;
    FOR_EACH_NODE(node, graph) {
        search.least_id = MIN(search.least_id, node->id);
        greatest_id = MAX(greatest_id, node->id);
    }
    if (graph->first)
        search.marks = ARENA_ARRAY(arena, uint8_t, greatest_id - search.least_id + 1);
    FOR_EACH_NODE(node, graph)
        if (search.marks && !arena->failed && *mark_of(&search, node) == UNSEEN)
            place(&search, node);
    return search.order;
}
