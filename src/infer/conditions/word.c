/* Puts what the model demands of its input sizes into the user's terms. */
#include <inttypes.h>

#include "base/random.h"
#include "infer/conditions/solve.h"

enum { TRIALS = 8, LARGEST_TRIAL = 1000 };

/* `rule` follows the size's name: "must be at least 7". */
static void add_condition(Facts *facts, Condition condition, const Expr *subject, const char *rule)
{
    Arena *arena = &facts->arena;
    condition.message = arena_printf(arena, "%s %s for %s to fit", expr_string(arena, subject),
                                     rule, node_words(arena, condition.node));
    VECTOR_PUSH(arena, &facts->notes.conditions, condition);
}

static void add_relation(Facts *facts, const Demand *demand)
{
    Arena *arena = &facts->arena;
    const char *other = expr_string(arena, demand->sizes[1]);
    const char *rule = arena_printf(
        arena, demand->kind == DEMAND_AT_LEAST ? "must be at least %s" : "must equal %s", other);
    if (demand->kind == DEMAND_BROADCAST)
        rule = arena_printf(arena, "%s (unless one of them is 1)", rule);
    add_condition(facts, (Condition){.kind = CONDITION_RELATION, demand->node}, demand->sizes[0],
                  rule);
}

/* A Reshape with a -1 folds the size into another, and only a later node objects. */
static const Node *fixing_node(Facts *facts, const Demand *demand, const Expr *size)
{
    for (size_t side = 0; side < 2 && !node_has_trait(demand->node, OP_RESHAPES); side++) {
        Trace trace = facts_trace(&facts->arena, facts, demand->places[side]);
        const TraceStep *source = trace.items;
        if (trace.count > 0 && source->size && expr_mentions(source->size, size) &&
            node_is(source->place.value->producer, "Reshape"))
            return source->place.value->producer;
    }
    return demand->node;
}

static void add_fixed(Facts *facts, const Solution *solution)
{
    Arena *arena = &facts->arena;
    const Node *node = fixing_node(facts, solution->bounding, solution->size);
    const char *message =
        arena_printf(arena, "%s is declared dynamic, but %s fixes it at %" PRId64,
                     expr_string(arena, solution->size), node_words(arena, node), solution->least);
    VECTOR_PUSH(arena, &facts->notes.conditions,
                (Condition){CONDITION_FIXED, node, solution->size, solution->least, message});
}

static void add_bounded(Facts *facts, const Solution *solution)
{
    Arena *arena = &facts->arena;
    int64_t least = solution->least, greatest = solution->greatest;
    bool also_one = least > 1 && !solution_objection(solution, 1);
    if (least == greatest && !also_one) {
        add_fixed(facts, solution);
        return;
    }
    const char *range = arena_printf(arena, "from %" PRId64 " to %" PRId64, least, greatest);
    if (least == greatest || least == 1)
        range = arena_printf(arena, "%s%" PRId64, least == 1 ? "at most " : "", greatest);
    add_condition(
        facts,
        (Condition){CONDITION_RANGE, solution->bounding->node, solution->size, .number = greatest},
        solution->size, arena_printf(arena, "must be %s%s", also_one ? "1 or " : "", range));
}

static bool repeats_after(const bool *allowed, int64_t period, int64_t step)
{
    for (int64_t remainder = step; remainder < period; remainder++) {
        if (allowed[remainder] != allowed[remainder - step])
            return false;
    }
    return period % step == 0;
}

static const char *remainder_rule(Arena *arena, const bool *allowed, int64_t period)
{
    int64_t first = 0, below = 0, above = 0, count = 0;
    while (!allowed[first])
        first++;
    for (int64_t remainder = 0; remainder < period; remainder++)
        count += allowed[remainder];
    while (allowed[(first + above + 1) % period])
        above++;
    while (allowed[(first + period - below - 1) % period])
        below++;
    const char *rule =
        first == 0 ? arena_printf(arena, "must be a multiple of %" PRId64, period)
                   : arena_printf(arena, "must be %" PRId64 " more than a multiple of %" PRId64,
                                  first, period);
    if (count > below + above + 1 || (below > 0 && above > 0))
        return arena_printf(arena, "%s (or one of a few sizes between)", rule);
    if (count > 1)
        return arena_printf(arena, "%s (or up to %" PRId64 " %s)", rule, count - 1,
                            below > 0 ? "less" : "more");
    return rule;
}

static void add_multiple(Facts *facts, const Solution *solution)
{
    bool allowed[LONGEST_PERIOD] = {0};
    const Demand *first = NULL;
    bool allows_any = false;
    for (int64_t remainder = 0; remainder < solution->period; remainder++) {
        const Demand *objection = solution_objection_to_remainder(solution, remainder);
        allowed[remainder] = !objection;
        allows_any |= !objection;
        if (objection && (!first || objection < first))
            first = objection;
    }
    if (!first || !allows_any)
        return;
    int64_t period = 1;
    while (!repeats_after(allowed, solution->period, period))
        period++;
    add_condition(facts,
                  (Condition){CONDITION_MULTIPLE, first->node, solution->size, .number = period},
                  solution->size, remainder_rule(&facts->arena, allowed, period));
}

static void add_least(Facts *facts, const Solution *solution)
{
    /* What the rule about multiples already excludes needs no second line. */
    for (int64_t value = solution->least - 1;
         value > 0 && value >= solution->least - solution->period; value--) {
        const Demand *objection = solution_objection(solution, value);
        if (objection && !solution_objection_to_remainder(solution, value % solution->period)) {
            add_condition(facts,
                          (Condition){CONDITION_RANGE, objection->node, solution->size,
                                      .number = solution->least},
                          solution->size,
                          arena_printf(&facts->arena, "must be %sat least %" PRId64,
                                       solution_objection(solution, 1) ? "" : "1 or ",
                                       solution->least));
            return;
        }
    }
}

static void add_solution(Facts *facts, const Solution *solution)
{
    size_t earlier = facts->notes.conditions.count;
    if (!solution->is_solved) {
        for (size_t i = 0; i < solution->demands.count; i++)
            add_relation(facts, solution->demands.items[i]);
    } else if (solution->bounding) {
        if (solution->least < solution->greatest)
            add_multiple(facts, solution);
        add_bounded(facts, solution);
    } else {
        add_multiple(facts, solution);
        add_least(facts, solution);
    }
    for (size_t i = 0; facts->notes.conditions.count > earlier && i < solution->demands.count; i++)
        VECTOR_PUSH(&facts->arena, &facts->notes.checks, solution->demands.items[i]->node);
}

/* Leaves out those that hold wherever the conditions on single sizes do, as far as trials show. */
static void add_joint(Facts *facts, const Solutions *all)
{
    Bindings trials[TRIALS] = {0};
    Random random = {0};
    for (size_t trial = 0; trial < TRIALS; trial++) {
        for (size_t i = 0; i < all->solutions.count; i++) {
            const Solution *solution = &all->solutions.items[i];
            int64_t wish = trial == 0 ? 1 : random_between(&random, 2, LARGEST_TRIAL);
            VECTOR_PUSH(&facts->arena, &trials[trial].list,
                        (Binding){solution->size, solution_nearest(solution, wish)});
        }
    }
    for (size_t i = 0; i < all->joint.count; i++) {
        size_t trial = 0;
        while (trial < TRIALS && demand_holds(all->joint.items[i], &trials[trial]))
            trial++;
        if (trial == TRIALS)
            continue;
        add_relation(facts, all->joint.items[i]);
        VECTOR_PUSH(&facts->arena, &facts->notes.checks, all->joint.items[i]->node);
    }
}

void note_conditions(Facts *facts)
{
    Solutions all = solve_demands(&facts->arena, facts);
    for (size_t i = 0; i < all.solutions.count && !facts->arena.failed; i++)
        add_solution(facts, &all.solutions.items[i]);
    if (all.joint.count > 0)
        add_joint(facts, &all);
}
