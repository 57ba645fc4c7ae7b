/*
 * Each round finds one more node that the fault needs: the last of the shortest start of the
 * candidates with which it still shows. The first round takes them in the graph's order, which cuts
 * the end off. Later ones take the nearest first, so that a neighbour costs two or three trials.
 */
#include "reduce/search.h"

#include "debug/part.h"
#include "ir/query.h"

/* A fault that needs more than this is left with all the candidates that remain. */
enum { MOST_NEEDED = 48 };

typedef struct {
    const Model *model;
    NodeTrial *trial;
    void *user;
    NodeList needed, candidates;
    bool *marks; /* by node id, for the step at hand */
    Arena arena;
} Search;

static void mark_only(const Search *search, const NodeList *nodes, size_t count)
{
    memset(search->marks, 0, search->model->nodes.count * sizeof(bool));
    for (size_t i = 0; i < count; i++)
        search->marks[nodes->items[i]->id] = true;
}

static Status fails_with_first(bool *fails, void *user, size_t count, Error *error)
{
    const Search *search = user;
    mark_only(search, &search->candidates, count);
    for (size_t i = 0; i < search->needed.count; i++)
        search->marks[search->needed.items[i]->id] = true;
    return search->trial(fails, search->user, search->marks, error);
}

static void visit(NodeList *order, Search *search, Node *node)
{
    if (node && search->marks[node->id]) {
        search->marks[node->id] = false;
        VECTOR_PUSH(&search->arena, order, node);
    }
}

static void visit_neighbours(NodeList *order, Search *search, const Node *node, ValueList *reads)
{
    visit(order, search, node->graph->owner);
    reads->count = 0;
    node_list_reads(reads, &search->arena, node);
    for (size_t i = 0; i < reads->count; i++)
        visit(order, search, reads->items[i]->producer);
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i])
            FOR_EACH_USE(use, node->outputs[i])
                visit(order, search, node_ancestor_in(use->node, node->graph));
}

static void put_nearest_first(Search *search)
{
    mark_only(search, &search->candidates, search->candidates.count);
    NodeList order = {0};
    ValueList reads = {0};
    for (size_t i = search->needed.count; i-- > 0;)
        visit_neighbours(&order, search, search->needed.items[i], &reads);
    for (size_t i = 0; i < order.count; i++)
        visit_neighbours(&order, search, order.items[i], &reads);
    for (size_t i = 0; i < search->candidates.count; i++)
        visit(&order, search, search->candidates.items[i]);
    search->candidates = order;
}

/* Tries 0, 1, 3, 7 and so on before it halves, as the answer is usually small. */
static Status gallop(size_t *least, Search *search, Error *error)
{
    size_t low = 0, high = search->candidates.count;
    for (size_t count = 0; count < high; count = 2 * count + 1) {
        bool fails;
        TRY(fails_with_first(&fails, search, count, error));
        if (fails)
            high = count;
        else
            low = count + 1;
    }
    return bisect(least, low, high, fails_with_first, search, error);
}

static Status run_rounds(Search *search, Error *error)
{
    search->marks = ARENA_ARRAY(&search->arena, bool, search->model->nodes.count);
    TRY(arena_status(&search->arena, error));
    size_t least;
    TRY(bisect(&least, 0, search->candidates.count, fails_with_first, search, error));
    while (least > 0 && search->needed.count < MOST_NEEDED) {
        VECTOR_PUSH(&search->arena, &search->needed, search->candidates.items[least - 1]);
        search->candidates.count = least - 1;
        put_nearest_first(search);
        TRY(arena_status(&search->arena, error));
        TRY(gallop(&least, search, error));
    }
    return STATUS_OK;
}

Status search_needed_nodes(const Model *model, NodeList candidates, NodeTrial *trial, void *user,
                           Error *error)
{
    Search search = {model, trial, user, .candidates = candidates};
    Status status = run_rounds(&search, error);
    arena_free(&search.arena);
    return status;
}
