/* Seeded random numbers in the place of the user's weights and inputs, as far as the fault allows.
 */
#include "base/random.h"
#include "reduce/stages.h"

enum { MOST_TRIALS_OF_A_STYLE = 32 };

typedef enum {
    STYLE_PLAIN,  /* tells only whether the old numbers were all positive */
    STYLE_RANGED, /* within their range, rounded outwards to one digit; what is not finite stays */
} Style;

typedef struct {
    Reduction *reduction;
    Style style;
    size_t last_trial;
} Randomizer;

/* Scales and variances must stay positive, and wide integers are usually indices. */
static double draw_plain(Random *random, const TensorSummary *old)
{
    if (element_is_float(old->type))
        return old->low > 0 ? 1 - 0.9 * random_unit(random) : random_normal(random);
    if (old->type == ELEMENT_BOOL || element_bits(old->type) != 8)
        return (double)random_between(random, 0, 1);
    return (double)random_between(random, element_is_signed_integer(old->type) ? -INT8_MAX : 0,
                                  INT8_MAX);
}

static double round_up_to_one_digit(double number)
{
    double unit = number == 0 ? 1 : pow(10, floor(log10(fabs(number))));
    return ceil(number / unit) * unit;
}

/* The ends come first, since the fault is often in one of them, such as 0. */
static double draw_ranged(Random *random, const TensorSummary *old, size_t index)
{
    double low = -round_up_to_one_digit(-old->low), high = round_up_to_one_digit(old->high);
    if (old->type == ELEMENT_UINT8 || old->type == ELEMENT_INT8) {
        low = MAX(low, INT8_MIN);
        high = MIN(high, old->type == ELEMENT_INT8 ? INT8_MAX : UINT8_MAX);
    }
    double share = index < 2 && old->elements > 1 ? (double)index : random_unit(random);
    return low * (1 - share) + high * share;
}

static const Tensor *draw_tensor(Arena *arena, const Tensor *old, Style style, uint64_t seed)
{
    Random random = {seed};
    TensorSummary summary = tensor_summarize(old);
    Tensor *tensor = tensor_new(arena, old->type, old->rank, old->dims);
    for (size_t i = 0; tensor && i < old->count; i++) {
        double number = tensor_real(old, i);
        if (style == STYLE_PLAIN)
            number = draw_plain(&random, &summary);
        else if (isfinite(number))
            number = draw_ranged(&random, &summary, i);
        tensor_set_real(tensor, i, number);
    }
    return tensor;
}

/* Tries them all, and failing that each half. `ids` are those of values. */
static Status replace(const Randomizer *randomizer, const size_t *ids, size_t count, Error *error)
{
    Reduction *reduction = randomizer->reduction;
    if (count == 0 || reduction->trials >= randomizer->last_trial)
        return STATUS_OK;
    Reproducer candidate;
    TRY(reproducer_clone(&candidate, &reduction->best, error));
    Arena *arena = &candidate.model->arena;
    bool *is_new = ARENA_ARRAY(arena, bool, count);
    for (size_t i = 0; is_new && i < count; i++) {
        Value *value = candidate.model->values.items[ids[i]];
        const Tensor *old = reproducer_tensor(&candidate, value);
        const Tensor *drawn = draw_tensor(arena, old, randomizer->style, ids[i]);
        is_new[i] = drawn && (randomizer->style == STYLE_PLAIN || !tensor_equal(drawn, old));
        reproducer_set_tensor(&candidate, value, drawn);
    }
    bool fails;
    TRY(reduction_try(&fails, reduction, &candidate, error));
    for (size_t i = 0; fails && is_new && i < count; i++)
        reduction->is_random[ids[i]] = is_new[i];
    if (fails || count == 1)
        return STATUS_OK;
    TRY(replace(randomizer, ids, count / 2, error));
    return replace(randomizer, ids + count / 2, count - count / 2, error);
}

/* Zero points and empty biases tell nothing, and often must be what they are. */
static bool is_stored_zero(const Value *value)
{
    TensorSummary summary = tensor_summarize(value->initializer);
    return value->initializer && summary.low == 0 && summary.high == 0 &&
           summary_non_finite(&summary) == 0;
}

static Status replace_in_style(Reduction *reduction, Style style, Error *error)
{
    const Reproducer *best = &reduction->best;
    ValueList sources = reproducer_sources(&reduction->arena, best);
    VECTOR(size_t) ids = {0};
    for (size_t i = 0; i < sources.count; i++) {
        const Value *value = sources.items[i];
        if (reduction->is_random[value->id] || reproducer_is_setting(best, value) ||
            !tensor_is_readable(reproducer_tensor(best, value)))
            continue;
        if (is_stored_zero(value))
            reduction->is_random[value->id] = true;
        else
            VECTOR_PUSH(&reduction->arena, &ids, value->id);
    }
    TRY(arena_status(&reduction->arena, error));
    Randomizer randomizer = {reduction, style, reduction->trials + MOST_TRIALS_OF_A_STYLE};
    return replace(&randomizer, ids.items, ids.count, error);
}

Status reduction_randomize(Reduction *reduction, Error *error)
{
    if (!reduction->is_random)
        reduction->is_random =
            ARENA_ARRAY(&reduction->arena, bool, reduction->best.model->values.count);
    TRY(arena_status(&reduction->arena, error));
    TRY(replace_in_style(reduction, STYLE_PLAIN, error));
    return replace_in_style(reduction, STYLE_RANGED, error);
}
