#include "compare/metrics/answers.h"

#include <math.h>

TopClass answer_at(const OutputRows *scores, ClassAxis classes, size_t row)
{
    if (classes.is_by_sign) {
        float logit = scores->values[row];
        return (TopClass){logit > 0, fabsf(logit) < classes.tie ? logit <= 0 : NO_CLASS};
    }
    if (classes.axis == 0) {
        double label = tensor_real(scores->tensor, row);
        return (TopClass){fabs(label) <= INT32_MAX ? (int32_t)label : NO_CLASS, NO_CLASS};
    }
    TopClass answer = {(int32_t)rows_top_field(scores, row), NO_CLASS};
    if (answer.top < 0 || classes.tie <= 0)
        return answer;
    double floor = rows_at(scores, row, (size_t)answer.top) - classes.tie;
    for (size_t field = 0; field < scores->fold.fields; field++) {
        if ((int32_t)field != answer.top && rows_at(scores, row, field) > floor) {
            floor = rows_at(scores, row, field);
            answer.tied = (int32_t)field;
        }
    }
    return answer;
}

OutputRows comparable_output(const Claim *claim, const SamplePair *pair)
{
    const Tensor *expected = pair->expected->excerpts[claim->outputs.items[0]].kept.tensor;
    const OutputRows *actual = claimed_output(claim, pair->actual);
    return expected && actual->tensor && tensor_same_shape(expected, actual->tensor)
               ? *actual
               : (OutputRows){0};
}

double counted_loss(const Claim *claim, const Compared *samples, size_t count, double value)
{
    return (1 - value) * (1 - value) + total_of_parts(claim, samples, count).loss;
}

Total agreement_total(Arena *scratch, const Claim *claim, const Compared *samples, size_t count)
{
    (void)scratch;
    Agreement sum = {0};
    for (size_t i = 0; i < count; i++) {
        const Agreement *result = samples[i].result;
        sum.answers += result->answers;
        sum.right += result->right;
    }
    double value = sum.right / (double)MAX(sum.answers, 1);
    return (Total){.value = value,
                   .loss = counted_loss(claim, samples, count, value),
                   .evidence = sum.answers};
}
