#include "quant/plan/distribution.h"

#include <float.h>
#include <math.h>

/* The tail beyond a channel's extreme falls by a factor of e over this share of the extreme. */
#define TAIL_LENGTH 0.12F
/* The class that a channel answers to may be missing from the samples. */
#define SELECTIVE_TAIL_LENGTH 0.3F
/* So many values this close to the extreme show a limit, such as a pixel's, and not a tail. */
#define CROWD 20
#define CROWD_WIDTH 0.01F
/* No range clips more of the values than this, so only these need their own bins. */
#define ROUGH_EXACT_SHARE 0.6
/* Where a SiLU is lowest. */
#define SILU_DIP (-1.2784645F)

Part source_part(const Source *source, size_t channel, float factor)
{
    Origin origin = source->origins[channel];
    Part part = {origin.histogram, .after = source->after, .factor = factor,
                 .is_selective = source->is_selective};
    part.after.channel = channel;
    if (origin.curve) {
        part.before = *origin.curve;
    } else if (part.after.kind == CURVE_CLIP) {
        /* Rounding into the clipped range does the clipping, whatever the method. */
        part.before = part.after;
        part.after = (Curve){0};
    }
    return part;
}

void distribution_add(Distribution *distribution, Arena *arena, const Source *source,
                      const float *factors)
{
    for (size_t channel = 0; channel < source->channels; channel++) {
        Part part = source_part(source, channel, factor_at(factors, channel));
        /* Unless they are equalized, the widest channel leaves the others room enough. */
        part.is_selective &= factors != NULL;
        VECTOR_PUSH(arena, distribution, part);
    }
}

static float finite_part(float value)
{
    return MIN(MAX(value, -FLT_MAX), FLT_MAX);
}

static float stored(const Part *part, float observed)
{
    return finite_part(curve_at(&part->before, finite_part(observed)) * part->factor);
}

static Slab slab_between(const Part *part, Extremes bin, double mass)
{
    float a = stored(part, bin.least), b = stored(part, bin.greatest);
    return (Slab){MIN(a, b), MAX(a, b), mass};
}

/* The outermost value is known exactly, and in a thin tail it matters where it lies. */
static void pin_end(Slab *slabs, size_t *count, size_t end, const Part *part, float extreme)
{
    if (extreme == 0 || slabs[end].mass < 1)
        return;
    slabs[end].mass--;
    slabs[(*count)++] = slab_between(part, (Extremes){extreme, extreme}, 1);
}

static double side_count(const Histogram *histogram, size_t sign)
{
    uint64_t count = 0;
    for (size_t bin = sign; bin < HISTOGRAM_BINS; bin += 2)
        count += histogram->counts[bin];
    return (double)count;
}

/* From the extreme inwards. Once `exact_share` of them is passed, each slab is an octave wide. */
static size_t side_slabs(Slab *slabs, const Part *part, size_t sign, double exact_share)
{
    const Histogram *histogram = part->histogram;
    double exact = exact_share * side_count(histogram, sign);
    size_t count = 0;
    for (size_t level = 0, end; level < LEVELS; level = end) {
        end = exact < 0 ? MAX(MIN(level + LEVELS_AN_OCTAVE, LEVELS - 1), level + 1) : level + 1;
        size_t outer = 2 * level + sign, inner = outer;
        uint64_t mass = 0;
        for (size_t bin = outer; bin < 2 * end; bin += 2) {
            outer = mass == 0 ? bin : outer;
            inner = histogram->counts[bin] > 0 ? bin : inner;
            mass += histogram->counts[bin];
        }
        if (mass == 0)
            continue;
        Extremes span = histogram_bin(histogram, outer);
        if (inner != outer)
            span = extremes_join(span, histogram_bin(histogram, inner));
        slabs[count++] = slab_between(part, span, (double)mass);
        exact -= (double)mass;
    }
    return count;
}

static size_t list_slabs(Slab slabs[MOST_SLABS], const Part *part, double exact_share)
{
    size_t negatives = side_slabs(slabs, part, 1, exact_share);
    size_t count = negatives + side_slabs(slabs + negatives, part, 0, exact_share);
    if (count > negatives)
        pin_end(slabs, &count, negatives, part, part->histogram->extremes.greatest);
    if (negatives > 0)
        pin_end(slabs, &count, 0, part, part->histogram->extremes.least);
    return count;
}

size_t part_slabs(Slab slabs[MOST_SLABS], const Part *part)
{
    return list_slabs(slabs, part, 1);
}

size_t part_rough_slabs(Slab slabs[MOST_SLABS], const Part *part)
{
    return list_slabs(slabs, part, ROUGH_EXACT_SHARE);
}

static bool is_limit(const Histogram *histogram, float extreme)
{
    float edge = fabsf(extreme) * (1 - CROWD_WIDTH);
    double crowd = 0;
    for (size_t bin = extreme < 0; bin < HISTOGRAM_BINS; bin += 2) {
        if (histogram->counts[bin] == 0)
            continue;
        Extremes span = histogram_bin(histogram, bin);
        float inner = MIN(fabsf(span.least), fabsf(span.greatest));
        float outer = MAX(fabsf(span.least), fabsf(span.greatest));
        if (outer <= edge)
            break;
        crowd +=
            (double)histogram->counts[bin] * (inner < edge ? (outer - edge) / (outer - inner) : 1);
    }
    return crowd >= CROWD;
}

static size_t add_tail(Slab *slabs, const Part *part, float extreme)
{
    if (extreme == 0 || is_limit(part->histogram, extreme))
        return 0;
    float length = part->is_selective && extreme > 0 ? SELECTIVE_TAIL_LENGTH : TAIL_LENGTH;
    double decay = exp(-1), mass = 1 - decay;
    for (size_t i = 0; i < TAIL_SLABS; i++, mass *= decay) {
        float start = 1 + length * (float)i;
        Extremes span = {extreme * start, extreme * (start + length)};
        slabs[i] = slab_between(part, span, mass);
    }
    return TAIL_SLABS;
}

size_t part_unseen_slabs(Slab slabs[MOST_UNSEEN_SLABS], const Part *part)
{
    size_t count = add_tail(slabs, part, part->histogram->extremes.least);
    return count + add_tail(slabs + count, part, part->histogram->extremes.greatest);
}

float part_effect(const Part *part, float value)
{
    if (part->after.kind == CURVE_LINE)
        return value;
    float effect = part->factor * curve_at(&part->after, value / part->factor);
    return isfinite(effect) ? effect : value;
}

Effect slab_effect(const Slab *slab, const Part *part)
{
    double low = part_effect(part, slab->low), high = part_effect(part, slab->high);
    double width = (double)slab->high - slab->low;
    double slope = width > 0 ? (high - low) / width : slab->high != 0;
    return (Effect){(low + high) / 2, slab->mass * slope * slope};
}

double part_variance(const Part *part)
{
    Slab slabs[MOST_SLABS];
    size_t count = part_rough_slabs(slabs, part);
    double mass = 0, sum = 0, squares = 0;
    for (const Slab *slab = slabs; slab < slabs + count; slab++) {
        double middle = ((double)slab->low + slab->high) / 2,
               width = (double)slab->high - slab->low;
        mass += slab->mass;
        sum += slab->mass * middle;
        squares += slab->mass * (middle * middle + width * width * ROUNDING_VARIANCE);
    }
    return mass > 0 ? fmax(squares - sum * sum / mass, 0) / mass : 0;
}

double part_squared_slope(const Part *part)
{
    Slab slabs[MOST_SLABS];
    size_t count = part_rough_slabs(slabs, part);
    double mass = 0, sensitivity = 0;
    for (const Slab *slab = slabs; slab < slabs + count; slab++) {
        mass += slab->mass;
        sensitivity += slab_effect(slab, part).sensitivity;
    }
    return mass > 0 ? sensitivity / mass : 0;
}

static Extremes cover_slabs(Extremes extremes, const Slab *slabs, size_t count)
{
    for (const Slab *slab = slabs; slab < slabs + count; slab++)
        extremes = extremes_join(extremes, (Extremes){slab->low, slab->high});
    return extremes;
}

Extremes distribution_extremes(const Distribution *distribution)
{
    Extremes all = {0, 0};
    for (size_t i = 0; i < distribution->count; i++) {
        const Part *part = &distribution->items[i];
        Extremes seen = part->histogram->extremes;
        Slab slabs[MOST_SLABS];
        if (part->before.kind == CURVE_SILU)
            seen.least = MAX(seen.least, SILU_DIP);
        slabs[0] = (Slab){stored(part, seen.least), stored(part, seen.greatest), 0};
        all =
            cover_slabs(all, slabs, part->before.kind == CURVE_STEPS ? part_slabs(slabs, part) : 1);
    }
    return all;
}

Extremes distribution_unseen_extremes(const Distribution *distribution)
{
    Extremes all = distribution_extremes(distribution);
    for (size_t i = 0; i < distribution->count; i++) {
        Slab slabs[MOST_UNSEEN_SLABS];
        all = cover_slabs(all, slabs, part_unseen_slabs(slabs, &distribution->items[i]));
    }
    return all;
}

static void spread_slab(double *cells, size_t count, double first, double end, double mass)
{
    size_t cell = (size_t)fmin(fmax(first, 0), (double)count - 1);
    size_t last = (size_t)fmin(fmax(end, 0), (double)count - 1);
    double density = cell < last ? mass / (end - first) : 0;
    for (; cell < last; cell++) {
        double share = density * ((double)cell + 1 - fmax(first, (double)cell));
        cells[cell] += share;
        mass -= share;
    }
    cells[last] += fmax(mass, 0);
}

double distribution_spread(double *cells, size_t count, Extremes span,
                           const Distribution *distribution)
{
    memset(cells, 0, count * sizeof *cells);
    double total = 0;
    double width = fmax(((double)span.greatest - span.least) / (double)count, DBL_MIN);
    for (size_t i = 0; i < distribution->count; i++) {
        Slab slabs[MOST_SLABS];
        size_t slab_count = part_slabs(slabs, &distribution->items[i]);
        for (const Slab *slab = slabs; slab < slabs + slab_count; slab++) {
            spread_slab(cells, count, ((double)slab->low - span.least) / width,
                        ((double)slab->high - span.least) / width, slab->mass);
            total += slab->mass;
        }
    }
    return total;
}
