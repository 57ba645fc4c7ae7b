/* Whatever else a detector says of each object, such as an embedding or a second label. */
#include "compare/metrics/metrics.h"

static void claim(Claiming *claiming)
{
    const Head *head = &claiming->layout->head;
    if (head->attribute_count > 0)
        claim_fields(claiming, claim_new(claiming, &metric_attributes), head->attributes,
                     head->attribute_count);
}

/* The boxes' metric has paired the rows. */
static Total total(Arena *scratch, const Claim *claim, const Compared *samples, size_t count)
{
    (void)scratch;
    Total sum = {.value = 1};
    for (size_t k = 0; k < claim->layout->parts.count; k++)
        if (claim->layout->parts.items[k].is_attribute)
            total_add_part(&sum, k, samples, count);
    return sum;
}

const Metric metric_attributes = {
    .name = "attributes",
    .kind = "detector",
    .meaning = "1 minus the error of the objects' other values, against how much they vary",
    .lack = "detects nothing",
    .claim = claim,
    .total = total,
};
