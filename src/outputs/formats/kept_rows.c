#include "outputs/formats/kept_rows.h"

#include "outputs/formats/clues.h"

/* ONNX's rows are an image, a class and an anchor. Exporters drop some of the first two. */
enum { CLASS_FIELD = 1, NMS_FIELDS = 3 };

static bool is_of_image(const OutputRows *kept, size_t row, size_t batch, size_t image)
{
    if (batch == 1)
        return true;
    return kept->fold.fields > 1 ? rows_at(kept, row, 0) == (float)image
                                 : row * batch / rows_count(kept) == image;
}

DetectionList kept_rows_decode(Arena *arena, const KeptRows *kept, const Reading *reading,
                               size_t image)
{
    DetectionList found = {0};
    if (!reading->fits || reading->rows == 0 || image >= reading->images)
        return found;
    OutputRows rows = rows_in_form(&reading->outputs[kept->field.output], kept->field.form);
    size_t batch = rows_count(&reading->outputs[reading->layout->head.box.output]) / reading->rows;
    for (size_t i = 0; rows.tensor && i < rows_count(&rows); i++) {
        float anchor = rows_at(&rows, i, rows.fold.fields - 1);
        if (!(anchor >= 0 && anchor < (float)reading->rows) || !is_of_image(&rows, i, batch, image))
            continue;
        size_t row = image * reading->rows + (size_t)anchor;
        RowScores scores = reading_scores(reading, row);
        float named =
            kept->names_classes ? rows_at(&rows, i, CLASS_FIELD) : (float)row_top_class(&scores);
        if (!(named >= 0 && named < (float)scores.count))
            continue;
        Detection one = {reading_box(reading, row), row_score(&scores, (size_t)named),
                         (int32_t)named, (uint32_t)row};
        if (isfinite(one.score))
            VECTOR_PUSH(arena, &found, one);
    }
    detections_sort(&found);
    return found;
}

/* An NMS that keeps anything of an image keeps its best anchor. */
static bool keeps_the_best(Arena *arena, const KeptRows *kept, const BestRowList *best)
{
    bool is_shown = false;
    for (size_t i = 0; i < best->count; i++) {
        const BestRow *row = &best->items[i];
        size_t image = row->detection.row / row->reading->rows;
        if (i > 0 && row[-1].run == row->run && row[-1].detection.row / row->reading->rows == image)
            continue;
        DetectionList found = kept_rows_decode(arena, kept, row->reading, image);
        if (found.count > 0 && found.items[0].score < row->detection.score)
            return false;
        is_shown |= found.count > 0;
    }
    return is_shown;
}

KeptRows kept_rows_find(const Evidence *evidence, const Outlet *outlet, const BestRowList *best)
{
    if (!element_is_integer(outlet->element) || outlet->rank == 0 || outlet->rank > IMAGE_RANK ||
        selection_behind(evidence, outlet) != SELECTION_NMS)
        return (KeptRows){0};
    int64_t width = outlet_size(outlet, -1);
    bool has_fields = outlet->rank > 1 && width > 1 && width <= NMS_FIELDS;
    RowForm form = has_fields ? (RowForm){-1, .fields = (size_t)width} : (RowForm){.fields = 1};
    KeptRows kept = {{outlet->index, form, 0, form.fields}, true, form.fields == NMS_FIELDS};
    if (keeps_the_best(&evidence->tracer->arena, &kept, best))
        return kept;
    kept.names_classes = false;
    if (keeps_the_best(&evidence->tracer->arena, &kept, best))
        return kept;
    /* It numbers other rows than the anchors. That leaves its length, if that can change. */
    kept.names_anchors = false;
    for (size_t i = 0; i < outlet->rank; i++)
        if (outlet->dims[i] == UNKNOWN_SIZE || outlet->dims[i] == 0)
            return kept;
    return (KeptRows){0};
}
