#include "outputs/formats/formats.h"

#include "outputs/formats/extras.h"
#include "outputs/formats/spelling.h"

/* A detector has few outputs, and each try may search the whole graph. */
enum { MOST_TRIED_OUTPUTS = 8 };

static const BoxFormat *const formats[] = {
    &format_selected_rows, &format_anchor_rows,    &format_labelled_rows,
    &format_scored_rows,   &format_scored_columns,
};

const BoxFormat *box_format_at(size_t index)
{
    return index < COUNT_OF(formats) ? formats[index] : NULL;
}

bool outlet_is_head(const Evidence *evidence, const Outlet *outlet)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->knows_boxes && formats[i]->recognize(&(Head){0}, evidence, outlet))
            return true;
    return false;
}

Head head_recognize(const Evidence *evidence)
{
    size_t tried = evidence->sees_images ? MIN(evidence->outlets.count, MOST_TRIED_OUTPUTS) : 0;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        for (size_t k = 0; k < tried; k++) {
            Head head = {0};
            if (!formats[i]->recognize(&head, evidence, &evidence->outlets.items[k]))
                continue;
            head.format = formats[i];
            head.is_certain =
                evidence->says_detector ||
                (formats[i]->knows_boxes && (head.has_anchors || evidence->says_stride));
            if (spelling_find(&head, evidence)) {
                extras_find(&head, evidence);
                return head;
            }
        }
    }
    return (Head){0};
}
