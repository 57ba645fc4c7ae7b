/* Any outputs, by the error of their worst part. */
#include "compare/metrics/metrics.h"

static void claim(Claiming *claiming)
{
    Claim *all = claim_new(claiming, &metric_tensor);
    for (size_t i = 0; i < claiming->layout->outputs.count; i++)
        claim_output(claiming, all, i);
}

static Total total(Arena *scratch, const Claim *claim, const Compared *samples, size_t count)
{
    (void)scratch;
    size_t parts = claim->layout->parts.count;
    Total sum = {.value = 1};
    for (size_t k = 0; k < parts; k++) {
        TensorError error = {0};
        for (size_t i = 0; i < count; i++)
            tensor_error_merge(&error, &samples[i].parts[k]);
        double relative = tensor_error_relative(&error);
        sum.value = MAX(MIN(sum.value, 1 - relative), 0);
        sum.loss += relative * relative / (double)parts;
        sum.evidence += error.count;
    }
    return sum;
}

const Metric metric_tensor = {
    .name = "tensor",
    .kind = "tensors",
    .meaning = "1 minus the relative error of the worst part",
    .claim = claim,
    .total = total,
};
