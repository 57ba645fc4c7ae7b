#include "draw/blocks.h"
#include "ir/query.h"

enum {
    FEWEST_SCOPES = 4,
    ENOUGH_SCOPES = 12,
    MOST_SCOPES = 40,
    DEEPEST_SCOPE = 6,
    SEGMENTS = 20,
    SMALLEST_ISLAND = 6, /* fewer cards without a block join a neighbour's */
    MOST_ISLANDS = 6,
    MOST_PORTS = 4,
};

typedef VECTOR(const Card *) CardList;

static Block *add_block(Partition *partition, Arena *arena, const char *scope)
{
    Block *block = ARENA_NEW(arena, Block);
    if (block) {
        block->scope = scope;
        VECTOR_PUSH(arena, &partition->blocks, block);
    }
    return block;
}

/* The first `depth` parts of "/model.2/cv1/Conv", never counting the last. */
static Bytes scope_of(const Node *node, size_t depth)
{
    const char *start = node->name + strspn(node->name, "/");
    const char *end = start;
    for (const char *slash = strchr(start, '/'); slash && depth > 0; depth--) {
        end = slash;
        slash = strchr(slash + 1, '/');
    }
    return (Bytes){(const uint8_t *)start, (size_t)(end - start)};
}

/* The scopes of that depth; 0 unless they are a fair number and hold most of the nodes. */
static size_t count_scopes(const CardList *nodes, size_t depth, Arena *arena)
{
    Table seen = {0};
    size_t scopes = 0;
    size_t covered = 0;
    for (size_t i = 0; i < nodes->count && scopes <= MOST_SCOPES; i++) {
        Bytes scope = scope_of(nodes->items[i]->node, depth);
        covered += scope.size > 0;
        if (scope.size > 0 && !table_get_bytes(&seen, scope.data, scope.size)) {
            table_put_bytes(&seen, arena, scope.data, scope.size, scope.data);
            scopes++;
        }
    }
    bool is_fair = scopes >= FEWEST_SCOPES && scopes <= MOST_SCOPES;
    return is_fair && 2 * covered >= nodes->count ? scopes : 0;
}

/* The first depth that gives enough blocks, or failing that the most. 0 if none serves. */
static size_t choose_depth(const CardList *nodes, Arena *arena)
{
    size_t best = 0;
    size_t most = 0;
    for (size_t depth = 1; depth <= DEEPEST_SCOPE && most < ENOUGH_SCOPES; depth++) {
        size_t scopes = count_scopes(nodes, depth, arena);
        if (scopes > most) {
            best = depth;
            most = scopes;
        }
    }
    return best;
}

static void divide_by_scope(Partition *partition, const CardList *nodes, size_t depth, Arena *arena)
{
    Table blocks = {0};
    for (size_t i = 0; i < nodes->count; i++) {
        Bytes scope = scope_of(nodes->items[i]->node, depth);
        if (scope.size == 0)
            continue;
        Block *block = table_get_bytes(&blocks, scope.data, scope.size);
        if (!block) {
            const char *name = arena_strndup(arena, (const char *)scope.data, scope.size);
            block = add_block(partition, arena, diagram_name(arena, name));
            table_put_bytes(&blocks, arena, scope.data, scope.size, block);
        }
        partition->of_card[nodes->items[i]->index] = block;
    }
}

/* For each node, how many earlier nodes are read by it or by a later one. NULL without memory. */
static ptrdiff_t *count_crossings(const Diagram *whole, const CardList *nodes)
{
    size_t *places = ARENA_ARRAY(whole->arena, size_t, whole->cards.count);
    ptrdiff_t *crossings = ARENA_ARRAY(whole->arena, ptrdiff_t, nodes->count + 1);
    const IndexList *readers = diagram_neighbours(whole, DOWNSTREAM);
    if (!places || !crossings || !readers)
        return NULL;
    for (size_t i = 0; i < nodes->count; i++)
        places[nodes->items[i]->index] = i;
    for (size_t i = 0; i < nodes->count; i++) {
        const IndexList *list = &readers[nodes->items[i]->index];
        size_t last = i;
        for (size_t j = 0; j < list->count; j++)
            last = MAX(last, places[list->items[j]]);
        crossings[i + 1]++;
        crossings[last + 1]--;
    }
    for (size_t i = 1; i < nodes->count; i++)
        crossings[i] += crossings[i - 1];
    return crossings;
}

static void divide_by_structure(Partition *partition, const Diagram *whole, const CardList *nodes)
{
    const ptrdiff_t *crossings = count_crossings(whole, nodes);
    size_t usual = nodes->count / SEGMENTS + 1;
    for (size_t start = 0; crossings && start < nodes->count;) {
        /* The narrowest place near the usual length; of equals, the latest. */
        size_t limit = start + usual + usual / 3;
        size_t end = MIN(start + usual - usual / 3, nodes->count);
        for (size_t i = end; i <= MIN(limit, nodes->count); i++)
            if (i == nodes->count || crossings[i] <= crossings[end])
                end = i;
        Block *block = add_block(partition, whole->arena, NULL);
        for (; start < end; start++)
            partition->of_card[nodes->items[start]->index] = block;
    }
}

static void place_ports(Partition *partition, const Diagram *whole, const char *title)
{
    CardList ports = {0};
    for (size_t i = 0; i < whole->cards.count; i++) {
        const Card *card = whole->cards.items[i];
        if (card->kind == CARD_PORT && !card->cluster && same_string(card->title, title))
            VECTOR_PUSH(whole->arena, &ports, card);
    }
    Block *block = NULL;
    for (size_t i = 0; i < ports.count; i++) {
        if (i < MOST_PORTS)
            block = add_block(partition, whole->arena, NULL);
        partition->of_card[ports.items[i]->index] = block;
    }
}

/* Connected cards that have no block yet. */
typedef struct {
    IndexList cards;
    Block *shore; /* a block of nodes that it touches, or NULL */
} Island;

static Island explore(const Partition *partition, const Diagram *whole, const IndexList *neighbours,
                      bool *visited, size_t first)
{
    Island island = {0};
    visited[first] = true;
    VECTOR_PUSH(whole->arena, &island.cards, first);
    for (size_t done = 0; done < island.cards.count; done++) {
        const IndexList *near = &neighbours[island.cards.items[done]];
        for (size_t i = 0; i < near->count; i++) {
            size_t card = near->items[i];
            if (partition->of_card[card]) {
                if (!island.shore && whole->cards.items[card]->node)
                    island.shore = partition->of_card[card];
            } else if (!visited[card]) {
                visited[card] = true;
                VECTOR_PUSH(whole->arena, &island.cards, card);
            }
        }
    }
    return island;
}

static void place_islands(Partition *partition, const Diagram *whole)
{
    bool *visited = ARENA_ARRAY(whole->arena, bool, whole->cards.count);
    const IndexList *neighbours = diagram_neighbours(whole, BOTH_WAYS);
    Block *leftovers = NULL;
    size_t islands = 0;
    for (size_t i = 0; visited && neighbours && i < whole->cards.count; i++) {
        if (partition->of_card[i] || visited[i])
            continue;
        Island island = explore(partition, whole, neighbours, visited, i);
        Block *block = island.shore;
        if (island.cards.count >= SMALLEST_ISLAND && islands++ < MOST_ISLANDS)
            block = add_block(partition, whole->arena, NULL);
        if (!block && !leftovers)
            leftovers = add_block(partition, whole->arena, NULL);
        for (size_t j = 0; j < island.cards.count; j++)
            partition->of_card[island.cards.items[j]] = block ? block : leftovers;
    }
}

Status partition_cards(Partition *partition, const Diagram *diagram, const Composition *whole,
                       const Model *model, Error *error)
{
    Arena *arena = diagram->arena;
    *partition = (Partition){.of_card = ARENA_ARRAY(arena, Block *, diagram->cards.count)};
    CardList nodes = {0};
    FOR_EACH_NODE_DEEP(node, model->graph) {
        const Card *card = whole->node_cards[node->id];
        if (card && card->kind != CARD_CONSTANT)
            VECTOR_PUSH(arena, &nodes, card);
    }
    size_t own_count = nodes.count;
    for (size_t i = whole->diagram.cards.count; i < diagram->cards.count; i++)
        if (diagram->cards.items[i]->node)
            VECTOR_PUSH(arena, &nodes, diagram->cards.items[i]);
    TRY(arena_status(arena, error));

    place_ports(partition, diagram, "input");
    size_t depth = choose_depth(&nodes, arena);
    if (depth > 0) {
        divide_by_scope(partition, &nodes, depth, arena);
    } else {
        nodes.count = own_count; /* the added ones have no place in the order */
        divide_by_structure(partition, diagram, &nodes);
    }
    place_ports(partition, diagram, "output");
    place_islands(partition, diagram);
    TRY(arena_status(arena, error));

    for (size_t i = 0; i < diagram->cards.count; i++)
        VECTOR_PUSH(arena, &partition->of_card[i]->members, diagram->cards.items[i]);
    return arena_status(arena, error);
}
