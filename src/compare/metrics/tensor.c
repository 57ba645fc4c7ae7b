/* What no other metric is sure of: the error of the worst part, against how much that varies. */
#include "compare/metrics/baselines.h"

static void claim(Claiming *claiming)
{
    for (size_t i = 0; i < claiming->evidence->outlets.count; i++) {
        if (claiming->is_claimed[i] && !claiming->is_guessed[i])
            continue;
        Claim *own = claim_new(claiming, &metric_tensor);
        claim_output(claiming, own, i);
        if (!own)
            continue;
        own->needs_no_evidence =
            value_is_constant(claiming->evidence, claiming->evidence->outlets.items[i].value);
        own->detail = baselines_find(claiming, i);
    }
}

void total_add_part(Total *sum, size_t part, const Compared *samples, size_t count)
{
    TensorError error = {0};
    for (size_t i = 0; i < count; i++)
        tensor_error_merge(&error, &samples[i].parts[part]);
    double relative = tensor_error_against_variation(&error);
    sum->value = MAX(MIN(sum->value, 1 - relative), 0);
    sum->loss += relative * relative;
    sum->evidence += error.count - error.both_not_finite + error.misshapen;
}

Total total_of_parts(const Claim *claim, const Compared *samples, size_t count)
{
    Total sum = {.value = 1};
    for (size_t k = 0; k < claim->layout->parts.count; k++)
        if (claim_has_output(claim, claim->layout->parts.items[k].output))
            total_add_part(&sum, k, samples, count);
    return sum;
}

static Total total(Arena *scratch, const Claim *claim, const Compared *samples, size_t count)
{
    Total sum = total_of_parts(claim, samples, count);
    double beside_baselines = baselines_loss(scratch, claim, samples, count);
    sum.value = MAX(MIN(sum.value, 1 - beside_baselines), 0);
    sum.loss = MAX(sum.loss, beside_baselines * beside_baselines);
    return sum;
}

const Metric metric_tensor = {
    .name = "tensor",
    .kind = "tensors",
    .meaning = "1 minus the error, measured against how much the output varies",
    .is_fallback = true,
    .is_continuous = true,
    .claim = claim,
    .compare = baselines_compare,
    .total = total,
};
