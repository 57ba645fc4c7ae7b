/*
 * Rows of box, score and class; or, as YOLOv7 writes them, of image, box, class and score. The
 * dataflow shows these even where the samples hold no object.
 */
#include "analysis/flow/quantized.h"
#include "ir/query.h"
#include "outputs/formats/clues.h"
#include "outputs/formats/decode.h"
#include "outputs/formats/formats.h"

enum { SELECTED_FIELDS = BOX_FIELDS + 2 };

static bool is_cast(const Value *value)
{
    return value && node_is(value->producer, "Cast");
}

/* The range of a score may be lost on the way; a class still shows by having been an integer. */
static bool joins_box_score_class(const Node *concat, const Segments *segments)
{
    if (!segment_between(segments, BOX_FIELDS, BOX_FIELDS + 1) ||
        !segment_between(segments, BOX_FIELDS + 1, SELECTED_FIELDS))
        return false;
    return has_score_at(segments, BOX_FIELDS) ||
           (segments->items[0].end == BOX_FIELDS && !is_cast(node_operand(concat, 1)) &&
            is_cast(node_operand(concat, 2)));
}

static bool recognize(Head *head, const Evidence *evidence, const Outlet *outlet)
{
    if (outlet->rank < 2 || outlet->rank > ROWS_RANK || outlet_size(outlet, -1) < SELECTED_FIELDS)
        return false;
    Selection selection = selection_behind(evidence, outlet);
    if (selection == SELECTION_NONE)
        return false;
    size_t fields = (size_t)outlet_size(outlet, -1);
    const Node *concat = trace_row_concat(evidence->tracer, outlet->value, fields);
    Segments segments = concat ? concat_segments(evidence->tracer, concat) : (Segments){0};
    bool is_flat = outlet->rank == 2;
    bool has_image =
        is_flat && segment_between(&segments, 0, 1) && has_score_at(&segments, SELECTED_FIELDS);
    bool is_traced = concat && joins_box_score_class(concat, &segments);
    if (!has_image && !is_traced && !evidence->says_selecting)
        return false;
    Field all = {outlet->index, {-1, .fields = fields}, 0, fields};
    *head = (Head){.title = selection_title(selection),
                   .classes = evidence->classes,
                   .box = field_part(all, has_image, BOX_FIELDS),
                   .spelling = BOX_TWO_CORNERS,
                   .scores.classes = field_part(all, has_image ? SELECTED_FIELDS : BOX_FIELDS, 1),
                   .class_index = field_part(all, BOX_FIELDS + 1, 1),
                   .is_flat = is_flat,
                   .image_index = field_part(all, 0, has_image)};
    Columns columns;
    if (!columns_of_field(&columns, evidence, all))
        return true;
    Column score = columns.items[head->scores.classes.offset];
    return columns.items[head->class_index.offset].is_whole &&
           (column_is_probability(score) || score.least == -1);
}

const BoxFormat format_selected_rows = {"selected-rows", recognize, decode_labelled,
                                        .knows_boxes = true};
