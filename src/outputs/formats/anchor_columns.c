/* Corners in one output and scores in another, as YOLO-NAS and DAMO-YOLO have them. */
#include "outputs/formats/clues.h"
#include "outputs/formats/decode.h"
#include "outputs/formats/formats.h"

static bool recognize(Head *head, const Evidence *evidence, const Outlet *boxes)
{
    if (boxes->rank != ROWS_RANK || outlet_size(boxes, -1) != BOX_FIELDS ||
        !trace_corner_boxes(boxes->value))
        return false;
    for (size_t i = 0; i < evidence->outlets.count; i++) {
        const Outlet *scores = &evidence->outlets.items[i];
        if (scores == boxes || scores->rank != ROWS_RANK || scores->dims[1] != boxes->dims[1] ||
            scores->dims[2] < 1 || !is_probability(outlet_interval(evidence, scores)))
            continue;
        size_t classes = (size_t)scores->dims[2];
        *head = (Head){.title = "anchor-free detector",
                       .axis = -1,
                       .classes = classes,
                       .box = {boxes->index, 0, BOX_FIELDS},
                       .score = {i, 0, classes},
                       .extra = BOX_FIELDS,
                       .is_dense = true,
                       .has_corners = true};
        return true;
    }
    return false;
}

const BoxFormat format_anchor_columns = {"anchor-columns", recognize, decode_anchors};
