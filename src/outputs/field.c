#include "outputs/field.h"

OutputRows rows_in_form(const OutputRows *rows, RowForm form)
{
    if (!rows->tensor)
        return *rows;
    OutputRows formed = *rows;
    Fold fold = fold_at(rows->tensor->rank, rows->tensor->dims, form.axis);
    if (rows->tensor->count == 0)
        fold = (Fold){0, form.fields, 1};
    formed.fold = form.spans ? (Fold){fold.outer, fold.fields * fold.inner, 1} : fold;
    return formed.fold.fields == form.fields ? formed : (OutputRows){0};
}

size_t row_top_class(const RowScores *scores)
{
    size_t top = 0;
    float best = -INFINITY;
    for (size_t i = 0; i < scores->count; i++) {
        if (scores->values[i * scores->stride] > best) {
            best = scores->values[i * scores->stride];
            top = i;
        }
    }
    return top;
}

static float log_of_exp_sum(const RowScores *logits)
{
    float top = logits->values[row_top_class(logits) * logits->stride], sum = 0;
    for (size_t i = 0; i < logits->count; i++)
        sum += expf(logits->values[i * logits->stride] - top);
    return top + logf(sum);
}

RowScores row_scores(const ScoreFields *scores, const OutputRows *outputs, size_t row)
{
    const OutputRows *output = &outputs[scores->classes.output];
    RowScores read = {output->values + rows_index(output, row, scores->classes.offset),
                      output->fold.inner, scores->classes.count, scores->scale, .factor = 1};
    if (scores->scale == SCORES_BY_SOFTMAX)
        read.shift = log_of_exp_sum(&read);
    if (scores->background == BACKGROUND_FIRST)
        read.values += read.stride;
    read.count = score_classes(scores);
    Field objectness = scores->objectness;
    if (objectness.count > 0)
        read.factor = as_probability(rows_at(&outputs[objectness.output], row, objectness.offset),
                                     scores->objectness_scale);
    return read;
}
