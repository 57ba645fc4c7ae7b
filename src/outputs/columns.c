#include "outputs/columns.h"

/* Longer rows are maps, and more elements than these tell nothing new. */
enum { MOST_FIELDS = 1 << 15, MOST_READ_ELEMENTS = 1 << 16 };

static const double sum_tolerance = 0.05;
static const float high_score = 0.25F;

/* Odd, so that it does not fall in with a grid. */
static size_t row_step(const OutputRows *rows)
{
    return rows->tensor->count / MOST_READ_ELEMENTS | 1;
}

static Column survey(const Columns *columns, size_t field)
{
    Column column = {INFINITY, -INFINITY, .is_whole = true};
    size_t count = 0;
    double falls = 0, steps = 0;
    for (const OutputRows *run = columns->runs; run < columns->runs + columns->run_count; run++) {
        float before = NAN;
        for (size_t row = 0, step = row_step(run); row < rows_count(run); row += step) {
            float value = rows_at(run, row, field);
            if (!isfinite(value))
                continue;
            column_add(&column, value, ++count);
            falls += value < before;
            steps += value < before || value > before;
            before = value;
        }
    }
    column.falling = (falls + 0.5) / (steps + 1);
    return column;
}

static const Tensor *seen_tensor(const Evidence *evidence, size_t run, size_t output)
{
    const TensorList *outputs = &evidence->runs.items[run].outputs;
    return output < outputs->count ? outputs->items[output].tensor : NULL;
}

/* With the fields of the first run that has any elements; 0 if none has. */
static RowForm seen_form(const Evidence *evidence, size_t output, int axis, bool spans)
{
    for (size_t run = 0; run < evidence->runs.count; run++) {
        const Tensor *tensor = seen_tensor(evidence, run, output);
        if (!tensor || tensor->count == 0 || tensor->rank < (size_t)-axis)
            continue;
        Fold fold = fold_at(tensor->rank, tensor->dims, axis);
        return (RowForm){axis, spans, spans ? fold.fields * fold.inner : fold.fields};
    }
    return (RowForm){0};
}

static bool fill(Columns *columns, const Evidence *evidence, size_t output, RowForm form,
                 const Columns *other)
{
    Arena *arena = &evidence->tracer->arena;
    if (form.fields == 0 || form.fields > MOST_FIELDS)
        return false;
    for (size_t run = 0; other && run < other->run_count; run++) {
        const Tensor *tensor = seen_tensor(evidence, run, output);
        if (!tensor || tensor->count != rows_count(&other->runs[run]) * form.fields)
            return false;
    }
    *columns = (Columns){{output, form, 0, form.fields},
                         ARENA_ARRAY(arena, OutputRows, evidence->runs.count),
                         .run_count = evidence->runs.count};
    for (size_t run = 0; columns->runs && run < columns->run_count; run++) {
        OutputRows plain = rows_of(arena, seen_tensor(evidence, run, output), 0);
        columns->runs[run] = rows_in_form(&plain, form);
        if (!columns->runs[run].tensor)
            return false;
        columns->rows += rows_count(&columns->runs[run]);
    }
    Column *items = columns->rows > 0 ? ARENA_ARRAY(arena, Column, form.fields) : NULL;
    for (size_t field = 0; items && field < form.fields; field++)
        items[field] = survey(columns, field);
    columns->items = items;
    return items != NULL;
}

bool columns_along(Columns *columns, const Evidence *evidence, size_t output, int axis)
{
    return fill(columns, evidence, output, seen_form(evidence, output, axis, false), NULL);
}

bool columns_of_field(Columns *columns, const Evidence *evidence, Field field)
{
    return fill(columns, evidence, field.output, field.form, NULL);
}

bool columns_beside(Columns *columns, const Evidence *evidence, size_t output, const Columns *other)
{
    static const RowForm forms[] = {
        {.axis = 0}, {.axis = -1}, {.axis = -2, .spans = true}, {.axis = -2}};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (fill(columns, evidence, output,
                 seen_form(evidence, output, forms[i].axis, forms[i].spans), other))
            return true;
    return false;
}

bool columns_have_same_rows(const Columns *a, const Columns *b)
{
    for (size_t run = 0; run < a->run_count; run++)
        if (rows_count(&a->runs[run]) != rows_count(&b->runs[run]))
            return false;
    return true;
}

Column columns_pool(const Columns *columns, Field part)
{
    Column pool = {INFINITY, -INFINITY, .is_whole = true};
    for (size_t i = part.offset; i < part.offset + part.count; i++) {
        pool.least = MIN(pool.least, columns->items[i].least);
        pool.greatest = MAX(pool.greatest, columns->items[i].greatest);
        pool.mean += columns->items[i].mean / (double)part.count;
        pool.is_whole &= columns->items[i].is_whole;
    }
    return pool;
}

static RowScores plain_scores(const OutputRows *run, size_t row, Field part, ScoreScale scale)
{
    return (RowScores){run->values + rows_index(run, row, part.offset), run->fold.inner, part.count,
                       scale, .factor = 1};
}

ScoreFields columns_as_scores(const Columns *columns, Field part, double least_share)
{
    bool are_logits = !column_is_probability(columns_pool(columns, part));
    ScoreFields scores = {part, .scale = are_logits ? SCORES_BY_SIGMOID : SCORES_AS_THEY_ARE};
    double rows = 0, firsts = 0, lasts = 0, with_unit_sum = 0;
    for (const OutputRows *run = columns->runs; run < columns->runs + columns->run_count; run++) {
        for (size_t row = 0, step = row_step(run); row < rows_count(run); row += step) {
            RowScores read = plain_scores(run, row, part, SCORES_AS_THEY_ARE);
            size_t top = row_top_class(&read);
            double sum = 0;
            for (size_t i = 0; i < part.count; i++)
                sum += row_score(&read, i);
            rows++;
            with_unit_sum += fabs(sum - 1) < sum_tolerance;
            /* The top logit of an empty row is negative under a sigmoid, and 0 under a log. */
            bool wins = row_score(&read, top) > -high_score;
            firsts += wins && top == 0;
            lasts += wins && top + 1 == part.count;
        }
    }
    if (part.count < 2 || MAX(firsts, lasts) < least_share * rows ||
        (!are_logits && with_unit_sum < least_share * rows))
        return scores;
    scores.background = firsts > lasts ? BACKGROUND_FIRST : BACKGROUND_LAST;
    scores.scale = are_logits ? SCORES_BY_SOFTMAX : SCORES_AS_THEY_ARE;
    return scores;
}

/* Where an objectness is high, so is some class. Two classes seldom are at once. */
Objectness columns_begin_with_objectness(const Columns *columns, Field part, ScoreScale scale)
{
    size_t firsts = 0, both = 0, others = 0;
    if (part.count < 2)
        return OBJECTNESS_NO;
    for (const OutputRows *run = columns->runs; run < columns->runs + columns->run_count; run++) {
        for (size_t row = 0; row < rows_count(run); row++) {
            RowScores first = plain_scores(run, row, field_part(part, 0, 1), scale);
            RowScores rest = plain_scores(run, row, field_part(part, 1, part.count - 1), scale);
            bool is_first_high = row_score(&first, 0) >= high_score;
            bool is_other_high = row_score(&rest, row_top_class(&rest)) >= high_score;
            firsts += is_first_high;
            others += is_other_high;
            both += is_first_high && is_other_high;
        }
    }
    /* Noise is high everywhere, and tells nothing. */
    if (firsts > 0 && 2 * firsts < columns->rows)
        return 2 * both > firsts ? OBJECTNESS_YES : OBJECTNESS_NO;
    if (firsts > 0 || others == 0)
        return OBJECTNESS_UNKNOWN;
    return 4 * others > columns->rows ? OBJECTNESS_YES : OBJECTNESS_UNKNOWN;
}
