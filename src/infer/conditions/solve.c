#include "infer/conditions/solve.h"

/* Beyond every clamp in a model, yet small enough that a square of it does not overflow. */
enum { FAR_SIZE = 1 << 24 };

/* Every other input size has cancelled out, so one value serves for all. */
static bool holds_at(const Demand *demand, int64_t value)
{
    return demand_holds(demand, &(Bindings){.other_inputs = value});
}

static int sign_at(const Demand *demand, int64_t value)
{
    const Bindings bindings = {.other_inputs = value};
    int64_t a, b;
    if (!expr_evaluate(&a, demand->sizes[0], &bindings) ||
        !expr_evaluate(&b, demand->sizes[1], &bindings))
        return 0;
    return (a > b) - (a < b);
}

static const Demand *first_objection(const DemandList *demands, int64_t value)
{
    for (size_t i = 0; i < demands->count; i++) {
        if (!holds_at(demands->items[i], value))
            return demands->items[i];
    }
    return NULL;
}

const Demand *solution_objection(const Solution *solution, int64_t value)
{
    return first_objection(&solution->demands, value);
}

static int64_t far_value(int64_t period, int64_t remainder)
{
    return FAR_SIZE / period * period + remainder;
}

const Demand *solution_objection_to_remainder(const Solution *solution, int64_t remainder)
{
    return first_objection(&solution->recurring, far_value(solution->period, remainder));
}

int64_t solution_nearest(const Solution *solution, int64_t wish)
{
    int64_t start = MAX(solution->least, MIN(wish, solution->greatest));
    for (int64_t value = start; value < start + solution->period; value++) {
        if (!solution_objection(solution, value))
            return value;
    }
    return start;
}

static bool holds_far_out(const Demand *demand, int64_t period)
{
    for (int64_t remainder = 0; remainder < period; remainder++) {
        if (holds_at(demand, far_value(period, remainder)))
            return true;
    }
    return false;
}

/* The last value at which the two sides compare as `sign`, or do not; they cross only once. */
static int64_t last_value(const Demand *demand, int sign, bool with_sign)
{
    int64_t low = 0, high = FAR_SIZE;
    while (low + 1 < high) {
        int64_t middle = low + (high - low) / 2;
        if ((sign_at(demand, middle) == sign) == with_sign)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* Whether, for a period from `first` on, the sides are equal wherever they are so far out. */
static bool has_settled(const Demand *demand, int64_t period, int64_t first)
{
    for (int64_t value = first; value < first + period; value++) {
        if (sign_at(demand, value) != 0 && sign_at(demand, far_value(period, value % period)) == 0)
            return false;
    }
    return true;
}

/* A clamped size, as after a Slice, equals its clamp only from some value on. */
static int64_t first_settled(const Demand *demand, int64_t period)
{
    int64_t low = 0, high = 1;
    for (; high < FAR_SIZE && !has_settled(demand, period, high); high *= 2)
        low = high;
    while (low + 1 < high) {
        int64_t middle = low + (high - low) / 2;
        if (has_settled(demand, period, middle))
            high = middle;
        else
            low = middle;
    }
    return high;
}

static void narrow(Solution *solution, Arena *arena, const Demand *demand)
{
    bool is_bounded = !holds_far_out(demand, solution->period);
    if (!is_bounded && demand->kind != DEMAND_AT_LEAST) {
        VECTOR_PUSH(arena, &solution->recurring, demand);
        solution->least = MAX(solution->least, first_settled(demand, solution->period));
        return;
    }
    int64_t greatest =
        is_bounded ? last_value(demand, sign_at(demand, FAR_SIZE), false) : INT64_MAX;
    if (greatest < solution->greatest) {
        solution->greatest = greatest;
        solution->bounding = demand;
    }
    int first = sign_at(demand, 1);
    if (demand->kind == DEMAND_AT_LEAST ? first < 0 : first != 0)
        solution->least = MAX(solution->least, last_value(demand, first, true) + 1);
}

static int64_t joint_period(const Solution *solution)
{
    int64_t period = 1;
    for (size_t i = 0; i < solution->demands.count; i++) {
        const Demand *demand = solution->demands.items[i];
        for (size_t side = 0; side < 2 && demand->kind != DEMAND_AT_LEAST; side++) {
            int64_t own = expr_period(demand->sizes[side], LONGEST_PERIOD), step = period;
            while (own > 0 && period % own != 0)
                period += step;
            if (own == 0 || period > LONGEST_PERIOD)
                return 0;
        }
    }
    return period;
}

static void solve(Solution *solution, Arena *arena)
{
    Solution trial = *solution;
    trial.period = joint_period(solution);
    if (trial.period == 0)
        return;
    for (size_t i = 0; i < trial.demands.count; i++)
        narrow(&trial, arena, trial.demands.items[i]);
    if (trial.bounding) {
        trial.least = solution_nearest(&trial, trial.least);
        for (int64_t step = 1; step < trial.period && trial.greatest > trial.least &&
                               solution_objection(&trial, trial.greatest);
             step++)
            trial.greatest--;
        trial.is_solved = trial.least <= trial.greatest &&
                          !solution_objection(&trial, trial.least) &&
                          !solution_objection(&trial, trial.greatest);
    }
    for (int64_t remainder = 0; !trial.bounding && remainder < trial.period; remainder++)
        trial.is_solved =
            trial.is_solved || !solution_objection(&trial, far_value(trial.period, remainder));
    if (trial.is_solved)
        *solution = trial;
}

static Solution *solution_for(Solutions *all, Arena *arena, const Expr *size)
{
    for (size_t i = 0; i < all->solutions.count; i++) {
        if (all->solutions.items[i].size == size)
            return &all->solutions.items[i];
    }
    VECTOR_PUSH(arena, &all->solutions,
                (Solution){size, .least = 1, .greatest = INT64_MAX, .period = 1});
    return arena->failed ? NULL : &all->solutions.items[all->solutions.count - 1];
}

Solutions solve_demands(Arena *arena, const Facts *facts)
{
    Solutions all = {0};
    for (size_t i = 0; i < facts->demands.count; i++) {
        const Demand *demand = &facts->demands.items[i];
        ExprVector symbols = {0};
        expr_list_symbols(&symbols, arena, demand->sizes[0]);
        expr_list_symbols(&symbols, arena, demand->sizes[1]);
        Solution *solution = NULL;
        for (size_t k = 0; k < symbols.count; k++)
            solution = solution_for(&all, arena, symbols.items[k]);
        if (solution && symbols.count == 1)
            VECTOR_PUSH(arena, &solution->demands, demand);
        else
            VECTOR_PUSH(arena, &all.joint, demand);
    }
    for (size_t i = 0; i < all.solutions.count; i++)
        solve(&all.solutions.items[i], arena);
    return all;
}
