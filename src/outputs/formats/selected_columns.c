/* As MMYOLO exports them: classes in an output of their own, and perhaps the scores too. */
#include "outputs/formats/clues.h"
#include "outputs/formats/decode.h"
#include "outputs/formats/formats.h"

static bool recognize(Head *head, const Evidence *evidence, const Outlet *boxes)
{
    if (boxes->rank != ROWS_RANK || outlet_size(boxes, -1) < BOX_FIELDS ||
        outlet_size(boxes, -1) > BOX_FIELDS + 1)
        return false;
    size_t fields = (size_t)outlet_size(boxes, -1);
    *head = (Head){.title = selection_title(SELECTION_NMS),
                   .axis = -1,
                   .classes = evidence->classes,
                   .box = {boxes->index, 0, fields},
                   .extra = fields,
                   .has_corners = true};
    if (fields > BOX_FIELDS)
        head->score = (Field){boxes->index, BOX_FIELDS, fields};
    for (size_t i = 0; i < evidence->outlets.count; i++) {
        const Outlet *column = &evidence->outlets.items[i];
        if (column->rank != 2 || column->dims[1] != boxes->dims[1])
            continue;
        if (element_is_integer(column->element))
            head->class_index = (Field){i, 0, 1};
        else if (fields == BOX_FIELDS)
            head->score = (Field){i, 0, 1};
    }
    return selection_behind(evidence, boxes) == SELECTION_NMS && head->score.fields > 0 &&
           head->class_index.fields > 0;
}

const BoxFormat format_selected_columns = {"selected-columns", recognize, decode_selected};
