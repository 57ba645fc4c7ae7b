#include "compare/parts.h"

#include <math.h>

void part_compare_rows(TensorError *sum, const OutputPart *part, const OutputRows *expected,
                       size_t expected_row, const OutputRows *actual, size_t actual_row)
{
    for (size_t field = part->begin; field < part->end; field++) {
        float want = rows_at(expected, expected_row, field),
              got = rows_at(actual, actual_row, field);
        if (part->bound != 0 && !(fabsf(want) <= part->bound))
            continue;
        if (expected->labels)
            tensor_error_add_element(sum, expected->labels,
                                     rows_index(expected, expected_row, field), actual->tensor,
                                     rows_index(actual, actual_row, field));
        else
            tensor_error_add(sum, &want, &got, 1);
    }
}

static void compare_part(TensorError *sum, const OutputPart *part, const Excerpt *excerpt,
                         const OutputRows *actual)
{
    const OutputRows *expected = &excerpt->kept;
    Fold fold = expected->fold;
    if (!actual->tensor || !tensor_same_shape(expected->tensor, actual->tensor)) {
        TensorError lost = {0};
        for (size_t outer = 0; outer < fold.outer; outer++)
            tensor_error_add_misshapen(
                &lost, expected->values + (outer * fold.fields + part->begin) * fold.inner,
                (part->end - part->begin) * fold.inner);
        lost.misshapen = 1;
        tensor_error_merge(sum, &lost);
    } else if (excerpt->is_whole && part->bound == 0 && !expected->labels) {
        tensor_error_add_slice(sum, expected->values, actual->values, fold, part->begin, part->end);
    } else {
        for (size_t i = 0; i < excerpt->rows; i++)
            part_compare_rows(sum, part, expected, i, actual, excerpt_row(excerpt, i));
    }
}

void parts_compare(TensorError *errors, const ReferenceOutputs *expected, const Reading *actual,
                   bool skips_head)
{
    const Layout *layout = actual->layout;
    for (size_t i = 0; i < layout->parts.count; i++) {
        OutputPart part = layout->parts.items[i];
        const OutputLayout *output = &layout->outputs.items[part.output];
        const Excerpt *excerpt = &expected->excerpts[part.output];
        if (!excerpt->kept.tensor || (skips_head && output->is_in_head))
            continue;
        /* A false declaration must not leave anything uncompared. */
        if (excerpt->kept.fold.fields != output->fields)
            part = (OutputPart){.output = part.output, .end = excerpt->kept.fold.fields};
        errors[i].tensors = 1;
        errors[i].holds_labels = excerpt->kept.labels != NULL;
        compare_part(&errors[i], &part, excerpt, &actual->outputs[part.output]);
    }
}
