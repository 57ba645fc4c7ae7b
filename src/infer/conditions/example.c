#include "infer/example.h"

#include <inttypes.h>

#include "infer/conditions/solve.h"

/* The search for sizes that satisfy joint demands: how far it looks, and how many sizes it moves.
 */
enum { SEARCHED_SIZES = 2048, MOST_MOVED = 16, SPREAD_STEPS = 4 };

typedef struct {
    const Facts *facts;
    Bindings bindings;
    bool *is_batch; /* for each binding */
} Search;

static void wish_for_input(Search *search, Arena *arena, Table *seen, const Fact *input,
                           SizeWishes wishes)
{
    for (size_t axis = 0; axis < input->rank; axis++) {
        const char *name = expr_input_name(input->dims[axis]);
        if (!name || table_get(seen, name))
            continue;
        table_put(seen, arena, name, name);
        size_t index = search->bindings.list.count;
        search->is_batch[index] = axis == 0 && input->rank > 1;
        int64_t wish = (input->rank >= 4 ? wishes.side : wishes.length) +
                       wishes.spread * (int64_t)(index % SPREAD_STEPS);
        wish = search->is_batch[index] ? wishes.batch : wish;
        int64_t named;
        if (wishes.named && expr_evaluate(&named, input->dims[axis], wishes.named))
            wish = named;
        VECTOR_PUSH(arena, &search->bindings.list, (Binding){input->dims[axis], wish});
    }
}

static size_t count_failures(const Search *search, size_t enough)
{
    size_t failures = 0;
    for (size_t i = 0; i < search->facts->demands.count && failures < enough; i++)
        failures += !demand_holds(&search->facts->demands.items[i], &search->bindings);
    return failures;
}

/* From `first` upwards, and then from 1. */
static int64_t searched_value(int64_t first, int64_t step)
{
    return (first - 1 + step) % SEARCHED_SIZES + 1;
}

/* Models tend to want square images and lists of one length. */
static bool move_together(Search *search, int64_t batch, int64_t first)
{
    for (int64_t step = 0; step < SEARCHED_SIZES; step++) {
        for (size_t i = 0; i < search->bindings.list.count; i++)
            search->bindings.list.items[i].value =
                search->is_batch[i] ? batch : searched_value(first, step);
        if (count_failures(search, 1) == 0)
            return true;
    }
    return false;
}

static void move_singly(Search *search)
{
    size_t failures = count_failures(search, SIZE_MAX), count = search->bindings.list.count;
    for (size_t moved = 1; moved <= MIN(count, MOST_MOVED) && failures > 0; moved++) {
        int64_t *value = &search->bindings.list.items[count - moved].value, first = *value,
                best = first;
        for (int64_t step = 1; step < SEARCHED_SIZES && failures > 0; step++) {
            *value = searched_value(first, step);
            size_t now = count_failures(search, failures);
            best = now < failures ? *value : best;
            failures = now;
        }
        *value = best;
    }
}

static void satisfy_jointly(Search *search, Arena *arena, SizeWishes wishes)
{
    Bindings *bindings = &search->bindings;
    Binding *start = arena_copy(arena, bindings->list.items, bindings->list.count, sizeof(Binding));
    if (!start || bindings->list.count > MOST_MOVED * MOST_MOVED ||
        move_together(search, wishes.batch, wishes.side) || move_together(search, 1, wishes.side))
        return;
    bindings->list.items = start;
    move_singly(search);
}

Bindings facts_example_sizes(Arena *arena, const Facts *facts, SizeWishes wishes)
{
    Search search = {facts, .is_batch = ARENA_ARRAY(arena, bool, facts->input_sizes.count)};
    const PortList *inputs = &facts->model->graph->inputs;
    Table seen = {0};
    for (size_t i = 0; i < inputs->count && !arena->failed; i++)
        wish_for_input(&search, arena, &seen, fact_of(facts, inputs->items[i].value), wishes);
    Solutions all = solve_demands(arena, facts);
    for (size_t i = 0; i < all.solutions.count; i++) {
        for (size_t k = 0; k < search.bindings.list.count; k++) {
            Binding *binding = &search.bindings.list.items[k];
            if (binding->symbol == all.solutions.items[i].size)
                binding->value = solution_nearest(&all.solutions.items[i], binding->value);
        }
    }
    if (!arena->failed && count_failures(&search, 1) > 0)
        satisfy_jointly(&search, arena, wishes);
    return search.bindings;
}

void text_append_bindings(Text *text, const Bindings *bindings)
{
    for (size_t i = 0; i < bindings->list.count; i++) {
        text_append(text, i > 0 ? ", " : "");
        text_append_expr(text, bindings->list.items[i].symbol);
        text_printf(text, "=%" PRId64, bindings->list.items[i].value);
    }
}
