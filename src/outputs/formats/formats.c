#include "outputs/formats/formats.h"

/* A detector has few outputs, and each try may search the whole graph. */
enum { MOST_TRIED_OUTPUTS = 8 };

static const BoxFormat *const formats[] = {
    &format_selected_rows,
    &format_selected_columns,
    &format_anchor_rows,
    &format_anchor_columns,
};

const BoxFormat *box_format_at(size_t index)
{
    return index < COUNT_OF(formats) ? formats[index] : NULL;
}

Head head_recognize(const Evidence *evidence)
{
    size_t tried = evidence->sees_images ? MIN(evidence->outlets.count, MOST_TRIED_OUTPUTS) : 0;
    for (const Outlet *outlet = evidence->outlets.items; tried-- > 0; outlet++) {
        for (size_t i = 0; element_is_float(outlet->element) && i < COUNT_OF(formats); i++) {
            Head head = {0};
            if (formats[i]->recognize(&head, evidence, outlet)) {
                head.format = formats[i];
                return head;
            }
        }
    }
    return (Head){0};
}
