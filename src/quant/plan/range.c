#include "quant/plan/range.h"

#include <float.h>
#include <math.h>

#include "quant/plan/layer.h"

enum {
    CUTS_AN_OCTAVE = 12,
    CUTS = 9 * CUTS_AN_OCTAVE + 1, /* the last is at 0 */
    SEARCH_ROUNDS = 3,
    CELLS = 2048,
    ENTROPY_LEVELS = 128,
    ENTROPY_STRIDE = 16,
};

#define PERCENTILE_TAIL 1e-5
/* Where no value is near 0, clipping them all into one cell would seem to lose nothing. */
#define LARGEST_ENTROPY_TAIL 0.05

/* Clipped values are a network's strongest responses, and their errors all point one way. */
#define CLIPPING_WEIGHT 20
/* The range that was seen is exact for pixels, and is taken unless it costs this much more. */
#define SEEN_RANGE_SLACK 1.05

IntegerLimits integer_limits(ElementType type)
{
    int32_t levels = 1 << element_bits(type);
    int32_t least = element_is_signed_integer(type) ? -levels / 2 : 0;
    return (IntegerLimits){least, least + levels - 1};
}

static double step_for(double low, double high, const QuantOptions *options)
{
    int32_t steps = (1 << element_bits(options->activation)) - 1;
    return options->symmetric ? 2 * fmax(-low, high) / (steps - 1) : (high - low) / steps;
}

/* Least squared error */

/* The ways to end the range on one side of 0, from the extreme inwards. */
typedef struct {
    float cuts[CUTS];
    double clipping[CUTS]; /* the squared error of all that lies beyond */
} Side;

typedef struct {
    double mass, sum, squares;
} Tail;

typedef struct {
    Side low, high;
    double sensitivity; /* the squared error that rounding noise of variance 1 would cause */
    double unit_step;   /* of a range that is 1 wide, or reaches 1 if it is symmetric */
} Costs;

static void place_cuts(Side *side, float extreme)
{
    float ratio = exp2f(-1.0F / CUTS_AN_OCTAVE);
    side->cuts[0] = extreme;
    for (size_t i = 1; i + 1 < CUTS; i++)
        side->cuts[i] = side->cuts[i - 1] * ratio;
}

static size_t first_cut_inside(const Side *side, float value)
{
    float place = CUTS_AN_OCTAVE * log2f(side->cuts[0] / value);
    if (place < CUTS - 2)
        return place > 0 ? (size_t)place + 1 : 1;
    return CUTS - 1;
}

static size_t last_cut_around(const Side *side, float value)
{
    return value == 0 ? CUTS - 1 : first_cut_inside(side, value) - 1;
}

static void add_clipping(Side *side, const Tail *tails, const Part *part)
{
    Tail beyond = {0};
    for (size_t i = 1; i < CUTS; i++) {
        beyond.mass += tails[i].mass;
        beyond.sum += tails[i].sum;
        beyond.squares += tails[i].squares;
        if (beyond.mass == 0)
            continue;
        double edge = part_effect(part, side->cuts[i]);
        side->clipping[i] += beyond.squares - 2 * edge * beyond.sum + edge * edge * beyond.mass;
    }
}

static void add_costs(Costs *costs, const Part *part)
{
    Slab slabs[MOST_SLABS + MOST_UNSEEN_SLABS];
    Tail low[CUTS] = {0}, high[CUTS] = {0};
    size_t count = part_rough_slabs(slabs, part);
    count += part_unseen_slabs(slabs + count, part);
    for (const Slab *slab = slabs; slab < slabs + count; slab++) {
        Effect effect = slab_effect(slab, part);
        costs->sensitivity += effect.sensitivity;
        float middle = slab->low / 2 + slab->high / 2;
        if (middle == 0)
            continue;
        Tail *tail = middle < 0 ? &low[first_cut_inside(&costs->low, middle)]
                                : &high[first_cut_inside(&costs->high, middle)];
        tail->mass += slab->mass;
        tail->sum += slab->mass * effect.mean;
        tail->squares += slab->mass * effect.mean * effect.mean;
    }
    add_clipping(&costs->low, low, part);
    add_clipping(&costs->high, high, part);
}

typedef struct {
    size_t low, high;
    double error;
} Choice;

static Choice better(Choice best, const Costs *costs, size_t low, size_t high,
                     const QuantOptions *options)
{
    double below = -costs->low.cuts[low], above = costs->high.cuts[high];
    double step = costs->unit_step * (options->symmetric ? MAX(below, above) : below + above);
    double error = costs->sensitivity * step * step * ROUNDING_VARIANCE +
                   CLIPPING_WEIGHT * (costs->low.clipping[low] + costs->high.clipping[high]);
    return error < best.error ? (Choice){low, high, error} : best;
}

static Extremes least_error_range(const Distribution *distribution, Extremes seen,
                                  const QuantOptions *options)
{
    Costs costs = {.unit_step = step_for(0, 1, options)};
    Extremes whole = distribution_unseen_extremes(distribution);
    float reach = MAX(-whole.least, whole.greatest);
    place_cuts(&costs.low, options->symmetric ? -reach : whole.least);
    place_cuts(&costs.high, options->symmetric ? reach : whole.greatest);
    for (size_t i = 0; i < distribution->count; i++)
        add_costs(&costs, &distribution->items[i]);

    Choice best = better((Choice){.error = INFINITY}, &costs, 0, 0, options);
    for (size_t cut = 0; cut < CUTS; cut++)
        best = better(best, &costs, cut, cut, options);
    for (size_t round = 0; round < SEARCH_ROUNDS && !options->symmetric; round++) {
        double former = best.error;
        for (size_t cut = 0; cut < CUTS; cut++)
            best = better(best, &costs, cut, best.high, options);
        if (round > 0 && best.error == former)
            break;
        for (size_t cut = 0; cut < CUTS; cut++)
            best = better(best, &costs, best.low, cut, options);
    }
    Choice as_seen =
        better((Choice){.error = INFINITY}, &costs, last_cut_around(&costs.low, seen.least),
               last_cut_around(&costs.high, seen.greatest), options);
    if (as_seen.error <= SEEN_RANGE_SLACK * best.error)
        return seen;
    return (Extremes){MAX(costs.low.cuts[best.low], whole.least),
                      MIN(costs.high.cuts[best.high], whole.greatest)};
}

/* Percentile and entropy, which both limit the magnitude. */

/* Fills `cells` from 0 to `reach`, and returns their sum. */
static double spread_magnitudes(double cells[CELLS], float reach, const Distribution *distribution)
{
    double both[2 * CELLS];
    double total =
        distribution_spread(both, COUNT_OF(both), (Extremes){-reach, reach}, distribution);
    for (size_t i = 0; i < CELLS; i++)
        cells[i] = both[CELLS + i] + both[CELLS - 1 - i];
    return total;
}

static size_t percentile_cut(const double cells[CELLS], double total)
{
    size_t kept = CELLS;
    for (double tail = cells[kept - 1]; kept > 1 && tail <= total * PERCENTILE_TAIL;)
        tail += cells[--kept - 1];
    return kept;
}

/* Kullback-Leibler, from the cells clipped at `kept` to the same cells on coarse levels. */
static double divergence(const double cells[CELLS], size_t kept, double total)
{
    double inside = 0, sum = 0;
    for (size_t i = 0; i < kept; i++)
        inside += cells[i];
    if (total - inside > total * LARGEST_ENTROPY_TAIL)
        return INFINITY;
    for (size_t level = 0; level < ENTROPY_LEVELS; level++) {
        size_t first = level * kept / ENTROPY_LEVELS, end = (level + 1) * kept / ENTROPY_LEVELS;
        double mass = 0, occupied = 0;
        for (size_t i = first; i < end; i++) {
            mass += cells[i];
            occupied += cells[i] > 0;
        }
        double coarse = mass > 0 ? mass / occupied / inside : DBL_MIN;
        for (size_t i = first; i < end; i++) {
            double fine = (cells[i] + (i + 1 == kept ? total - inside : 0)) / total;
            sum += fine > 0 ? fine * log(fine / coarse) : 0;
        }
    }
    return sum;
}

static size_t entropy_cut(double cells[CELLS], double total)
{
    /* Zero is always exact, and its spike after a Relu would drown out all else. */
    total += cells[1] - cells[0];
    cells[0] = cells[1];
    size_t best = CELLS;
    double least = INFINITY;
    for (size_t kept = CELLS; total > 0 && kept >= ENTROPY_LEVELS; kept -= ENTROPY_STRIDE) {
        double loss = divergence(cells, kept, total);
        if (loss < least) {
            least = loss;
            best = kept;
        }
    }
    return best;
}

Extremes range_choose(const Distribution *distribution, Method method, const QuantOptions *options)
{
    Extremes whole = distribution_extremes(distribution);
    float reach = MAX(-whole.least, whole.greatest);
    if (method == METHOD_MINMAX || reach == 0)
        return whole;
    if (method == METHOD_MSE)
        return least_error_range(distribution, whole, options);

    double cells[CELLS];
    double total = spread_magnitudes(cells, reach, distribution);
    size_t kept =
        method == METHOD_ENTROPY ? entropy_cut(cells, total) : percentile_cut(cells, total);
    reach *= (float)kept / CELLS;
    return (Extremes){MAX(whole.least, -reach), MIN(whole.greatest, reach)};
}

Grid grid_covering(Extremes range, const QuantOptions *options)
{
    IntegerLimits limits = integer_limits(options->activation);
    if (range.least == range.greatest)
        range.greatest = 1;
    range.greatest = MAX(range.greatest, range.least + options->target->least_range);
    float step = MAX((float)step_for(range.least, range.greatest, options), SMALLEST_SCALE);
    if (options->symmetric)
        return grid_make(options->activation, step, (limits.least + limits.greatest + 1) / 2);
    int32_t zero_point = limits.least + (int32_t)lroundf(-range.least / step);
    return grid_make(options->activation, step, MIN(zero_point, limits.greatest));
}

Extremes grid_range(Grid grid)
{
    return (Extremes){(float)grid.low, (float)grid.high};
}

double grid_decibels(Grid grid, const Distribution *distribution)
{
    Extremes range = grid_range(grid);
    double variance = grid.step * grid.step * ROUNDING_VARIANCE;
    double signal = 0, noise = 0;
    for (size_t i = 0; i < distribution->count; i++) {
        const Part *part = &distribution->items[i];
        Slab slabs[MOST_SLABS];
        size_t count = part_slabs(slabs, part);
        for (const Slab *slab = slabs; slab < slabs + count; slab++) {
            Effect effect = slab_effect(slab, part);
            float middle = slab->low / 2 + slab->high / 2;
            float inside = MIN(MAX(middle, range.least), range.greatest);
            double lost = inside == middle ? 0 : effect.mean - part_effect(part, inside);
            signal += slab->mass * effect.mean * effect.mean;
            noise += effect.sensitivity * variance + slab->mass * lost * lost;
        }
    }
    return noise > 0 ? 10 * log10(signal / noise) : INFINITY;
}
