#include "debug/tensor_summary.h"

#include <math.h>

enum { BLOCK = 1024 };

static void note(TensorSummary *summary, double element)
{
    if (isfinite(element)) {
        summary->low = MIN(summary->low, element);
        summary->high = MAX(summary->high, element);
    } else if (isnan(element)) {
        summary->nans++;
    } else if (element > 0) {
        summary->positive_infinities++;
    } else {
        summary->negative_infinities++;
    }
}

static void note_floats(TensorSummary *summary, const Tensor *tensor)
{
    float block[BLOCK];
    for (size_t first = 0; first < tensor->count; first += BLOCK) {
        size_t count = MIN(tensor->count - first, BLOCK);
        tensor_read_floats(block, tensor, first, count);
        for (size_t i = 0; i < count; i++)
            note(summary, block[i]);
    }
}

TensorSummary tensor_summarize(const Tensor *tensor)
{
    if (!tensor)
        return (TensorSummary){0};
    TensorSummary summary = {.sightings = 1,
                             .type = tensor->type,
                             .low = INFINITY,
                             .high = -INFINITY,
                             .rank = MIN(tensor->rank, MAX_RANK)};
    for (size_t axis = 0; axis < summary.rank; axis++)
        summary.dims[axis] = tensor->dims[axis];
    if (!tensor_is_readable(tensor))
        return summary;
    summary.elements = tensor->count;
    if (tensor->type == ELEMENT_FLOAT)
        note_floats(&summary, tensor);
    else
        for (size_t i = 0; i < tensor->count; i++)
            note(&summary, tensor_real(tensor, i));
    return summary;
}

void summary_add(TensorSummary *total, const TensorSummary *part)
{
    if (total->sightings == 0) {
        *total = *part;
    } else if (part->sightings > 0) {
        total->sightings += part->sightings;
        total->shape_varies |=
            total->rank != part->rank || memcmp(total->dims, part->dims, sizeof total->dims) != 0;
        total->elements += part->elements;
        total->nans += part->nans;
        total->positive_infinities += part->positive_infinities;
        total->negative_infinities += part->negative_infinities;
        total->low = MIN(total->low, part->low);
        total->high = MAX(total->high, part->high);
    }
}

static void append_number(Text *text, ElementType type, double number)
{
    text_printf(text, "%.*g", element_is_float(type) ? 4 : 19, number);
}

void text_append_range(Text *text, const TensorSummary *summary)
{
    const char *separator = "";
    if (summary_has_range(summary)) {
        append_number(text, summary->type, summary->low);
        if (summary->high > summary->low) {
            text_append(text, " to ");
            append_number(text, summary->type, summary->high);
        }
        separator = ", with ";
    } else if (summary->elements == 0 && element_is_numeric(summary->type)) {
        text_append(text, "empty");
    }
    const struct {
        size_t count;
        const char *name;
    } kinds[] = {{summary->nans, "NaN"},
                 {summary->positive_infinities, "inf"},
                 {summary->negative_infinities, "-inf"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i].count == 0)
            continue;
        text_append(text, separator);
        text_append_count(text, kinds[i].count);
        text_printf(text, " %s", kinds[i].name);
        separator = " and ";
    }
}
