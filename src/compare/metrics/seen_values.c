#include "compare/metrics/seen_values.h"

#include <math.h>

#include "analysis/flow/quantized.h"
#include "analysis/values/extremes.h"
#include "ir/query.h"

enum { MOST_PROFILED_ROWS = 1024, MOST_PROFILED_ELEMENTS = 1 << 19, MOST_STEPS = 16 };

/* Half floats round a sum of probabilities by about this much. */
static const double sum_tolerance = 0.01;
/* The greatest of n normal values lies less than sqrt(2 ln n) deviations above their mean. */
static const double beyond_noise = 1.1;

static void measure_range(SeenValues *seen)
{
    double sum = 0, count = 0;
    seen->least = INFINITY;
    seen->greatest = -INFINITY;
    for (size_t at = 0; at < seen->runs.count; at++) {
        const OutputRows *run = &seen->runs.items[at];
        for (size_t i = 0; i < run->tensor->count; i++) {
            double value = run->values[i];
            if (!isfinite(value))
                continue;
            seen->least = MIN(seen->least, value);
            seen->greatest = MAX(seen->greatest, value);
            sum += value;
            count++;
        }
    }
    seen->mean = sum / MAX(count, 1);
}

bool seen_gather(SeenValues *seen, const Evidence *evidence, size_t output)
{
    Arena *scratch = &evidence->tracer->arena;
    *seen = (SeenValues){evidence, .value = evidence->outlets.items[output].value};
    for (size_t i = 0; i < evidence->runs.count; i++) {
        OutputRows rows = rows_of(scratch, evidence->runs.items[i].outputs.items[output].tensor, 0);
        if (!rows.tensor || rows.tensor->count == 0)
            continue;
        if (seen->runs.count == 0) {
            seen->rank = rows.tensor->rank;
            seen->dims = rows.tensor->dims;
            seen->is_float = element_is_float(rows.tensor->type);
        }
        if (rows.tensor->rank == seen->rank)
            VECTOR_PUSH(scratch, &seen->runs, rows);
    }
    if (seen->runs.count == 0)
        return false;
    measure_range(seen);
    return seen->least <= seen->greatest;
}

void claim_each_output(Claiming *claiming, const Metric *metric, OutputRecognizer *recognize)
{
    for (size_t i = 0; i < claiming->evidence->outlets.count; i++) {
        SeenValues seen;
        if (claiming->is_claimed[i] || !seen_gather(&seen, claiming->evidence, i))
            continue;
        seen.is_forced = claiming->is_forced;
        Claim found = {0};
        Fit fit = recognize(&found, claiming->arena, &seen);
        Claim *claim = fit == FIT_NONE ? NULL : claim_new(claiming, metric);
        if (!claim)
            continue;
        claim->detail = found.detail;
        claim->description = found.description;
        claim_output(claiming, claim, i);
        claiming->is_guessed[i] = fit == FIT_LIKELY && !claiming->is_forced;
    }
}

OutputRows rows_along(const OutputRows *rows, int axis)
{
    OutputRows along = *rows;
    if (rows->tensor)
        along.fold = fold_at(rows->tensor->rank, rows->tensor->dims, axis);
    return along;
}

int seen_vector_axis(const SeenValues *seen)
{
    if (seen->rank == IMAGE_RANK && seen_size(seen, -1) == 1 && seen_size(seen, -2) == 1)
        return -3;
    return seen->rank == 1 || seen->rank == 2 ? -1 : 0;
}

double seen_share_between(const SeenValues *seen, double low, double high)
{
    size_t between = 0, all = 0;
    for (size_t at = 0; at < seen->runs.count; at++) {
        const OutputRows *run = &seen->runs.items[at];
        for (size_t i = 0; i < run->tensor->count; i++)
            between += run->values[i] > low && run->values[i] < high;
        all += run->tensor->count;
    }
    return (double)between / (double)MAX(all, 1);
}

typedef struct {
    ScoreProfile sums;
    double height; /* of the top score, in deviations of noise that would reach it */
    size_t rows, with_unit_sum, with_unit_exp_sum;
    VECTOR(int64_t) tops;
} Profiler;

static void profile_row(Profiler *profiler, Arena *scratch, const OutputRows *scores, size_t row)
{
    int64_t top = rows_top_field(scores, row);
    if (top < 0)
        return;
    double best = rows_at(scores, row, (size_t)top), sum = 0, squares = 0, exps = 0, count = 0;
    for (size_t field = 0; field < scores->fold.fields; field++) {
        double score = rows_at(scores, row, field);
        if (!(fabs(score) < MILDEST_MASK))
            continue;
        sum += score;
        squares += score * score;
        exps += best <= 0 ? exp(score) : 0;
        count++;
    }
    if (count < 2)
        return;
    double mean = sum / count, deviation = sqrt(fmax(squares / count - mean * mean, 0));
    profiler->rows++;
    profiler->with_unit_sum += fabs(sum - 1) < sum_tolerance;
    profiler->with_unit_exp_sum += fabs(exps - 1) < sum_tolerance;
    profiler->sums.confidence += best <= 0 ? exp(best) : best;
    profiler->sums.lead += best - mean;
    profiler->height += deviation > 0 ? (best - mean) / deviation / sqrt(2 * log(count)) : 0;
    profiler->sums.coherence += top == rows_top_field(scores, (row + 1) % rows_count(scores));
    VECTOR_PUSH(scratch, &profiler->tops, top);
}

static void find_commonest(ScoreProfile *profile, Arena *scratch, const Profiler *profiler)
{
    int64_t greatest = 0;
    for (size_t i = 0; i < profiler->tops.count; i++)
        greatest = MAX(greatest, profiler->tops.items[i]);
    size_t *counts = ARENA_ARRAY(scratch, size_t, (size_t)greatest + 1);
    for (size_t i = 0; counts && i < profiler->tops.count; i++) {
        double share = (double)++counts[profiler->tops.items[i]] / (double)profiler->tops.count;
        if (share > profile->commonest_share) {
            profile->commonest = profiler->tops.items[i];
            profile->commonest_share = share;
        }
    }
}

ScoreProfile seen_profile(const SeenValues *seen, int axis)
{
    Arena *scratch = &seen->evidence->tracer->arena;
    Profiler profiler = {0};
    for (size_t run = 0; run < seen->runs.count; run++) {
        OutputRows scores = rows_along(&seen->runs.items[run], axis);
        size_t all = rows_count(&scores);
        size_t rows =
            MIN(MIN(all, MOST_PROFILED_ROWS), MOST_PROFILED_ELEMENTS / scores.fold.fields + 1);
        for (size_t i = 0; i < rows; i++)
            profile_row(&profiler, scratch, &scores, spread_index(i, rows, all));
    }
    if (profiler.rows == 0)
        return (ScoreProfile){0};
    double rows = (double)profiler.rows;
    ScoreProfile profile = {
        .is_distribution = (seen->least >= 0 && profiler.with_unit_sum == profiler.rows) ||
                           profiler.with_unit_exp_sum == profiler.rows,
        .confidence = profiler.sums.confidence / rows,
        .lead = profiler.sums.lead / rows,
        .is_peaked = profiler.height / rows >= beyond_noise,
        .coherence = profiler.sums.coherence / rows,
    };
    find_commonest(&profile, scratch, &profiler);
    return profile;
}

static bool does(const Node *node, const char *op_type)
{
    return same_string(node_float_op(node), op_type);
}

const Node *seen_maker(const SeenValues *seen)
{
    const Node *node = trace_maker(seen->value);
    for (size_t step = 0; step < MOST_STEPS; step++) {
        if (!node_has_trait(node, OP_MOVES_DATA) && !node_has_trait(node, OP_RESHAPES) &&
            !does(node, "Resize") && !does(node, "Upsample") && !does(node, "SequenceConstruct"))
            break;
        node = trace_maker(node_input(node, 0));
    }
    return node;
}

bool seen_is_made_by(const SeenValues *seen, const char *op_type)
{
    return does(seen_maker(seen), op_type);
}

const Node *seen_last_layer(const SeenValues *seen)
{
    const Node *node = seen_maker(seen);
    if (does(node, "GlobalAveragePool"))
        node = trace_maker(node_operand(node, 0));
    for (size_t i = 0; i < 2 && does(node, "Add"); i++) {
        SeenValues addend = {.value = node_operand(node, i)};
        if (node_is_weighted(seen_maker(&addend)))
            return seen_maker(&addend);
    }
    return node_is_weighted(node) ? node : NULL;
}

bool seen_has_many_labels(const SeenValues *seen)
{
    static const double least_labels = 1.5;
    int axis = seen_vector_axis(seen);
    if (!axis || seen->mean >= -DECIDED_LOGIT || !seen_last_layer(seen))
        return false;
    /* A score for each token of the input points at one of them. */
    const ModelRun *run = seen->evidence->runs.items;
    size_t width = seen_size(seen, axis);
    return !(run->input_rank == 2 && (size_t)run->input_dims[1] == width) &&
           seen_share_between(seen, 0, INFINITY) * (double)width >= least_labels;
}
