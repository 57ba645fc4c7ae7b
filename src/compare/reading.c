#include "compare/reading.h"

#include <math.h>

/* As Ultralytics validates: every class of every anchor above a low score enters NMS. */
enum { MOST_CANDIDATES = 3000 };
static const float least_score = 0.001F;

static bool field_fits(const Reading *reading, Field field, size_t rows)
{
    const Sheet *sheet = &reading->sheets[field.output];
    return field.fields == 0 || (sheet->tensor && sheet->fold.fields == field.fields &&
                                 sheet->fold.outer * sheet->fold.inner == rows);
}

static void measure_head(Reading *reading, const Sample *sample)
{
    const Head *head = &reading->layout->head;
    Sheet *scores = &reading->sheets[head->score.output];
    if (head->kind == HEAD_NONE || !scores->tensor || scores->tensor->rank == 0)
        return;
    Fold fold = head->kind == HEAD_CLASSIFIER
                    ? fold_at(scores->tensor->rank, scores->tensor->dims, head->axis)
                    : scores->fold;
    size_t rows = fold.outer * fold.inner,
           batch = head->is_flat ? 1 : (size_t)scores->tensor->dims[0];
    reading->rows = batch > 0 ? rows / batch : 0;
    if (head->kind == HEAD_CLASSIFIER)
        reading->fits = fold.fields == head->classes && fold.inner == 1 && rows == batch;
    else
        reading->fits = rows <= UINT32_MAX && field_fits(reading, head->box, rows) &&
                        field_fits(reading, head->score, rows) &&
                        field_fits(reading, head->class_index, rows);
    const Tensor *input = sample->inputs.count > 0 ? sample->inputs.items[0].tensor : NULL;
    if (head->has_batch_field && input && input->rank > 0)
        batch = (size_t)input->dims[0];
    reading->images = sample->pictures.count > 0 ? MIN(sample->pictures.count, batch) : batch;
}

Status reading_make(Reading *reading, Arena *arena, const Layout *layout, const TensorList *outputs,
                    const size_t *places, const Sample *sample, Error *error)
{
    *reading = (Reading){layout, ARENA_ARRAY(arena, Sheet, layout->outputs.count), .size = {1, 1}};
    if (!reading->sheets)
        return fail_memory(error);
    for (size_t i = 0; i < layout->outputs.count; i++) {
        size_t place = places ? places[i] : i;
        const Tensor *tensor = place < outputs->count ? outputs->items[place].tensor : NULL;
        if (tensor && tensor_is_readable(tensor))
            reading->sheets[i] =
                (Sheet){tensor, tensor_floats(arena, tensor),
                        fold_at(tensor->rank, tensor->dims, layout->outputs.items[i].axis),
                        element_is_label(tensor->type) ? tensor : NULL};
    }
    TRY(arena_status(arena, error));
    if (sample->pictures.count > 0)
        reading->size = sample->pictures.items[0].input_size;
    if (layout->outputs.count > 0)
        measure_head(reading, sample);
    return STATUS_OK;
}

static float field_at(const Reading *reading, Field field, size_t row, size_t index)
{
    return sheet_at(&reading->sheets[field.output], row, field.offset + index);
}

Box reading_box(const Reading *reading, size_t row)
{
    const Head *head = &reading->layout->head;
    float fields[BOX_FIELDS];
    for (size_t i = 0; i < BOX_FIELDS; i++) {
        size_t side = i % 2 == 0 ? reading->size.width : reading->size.height;
        fields[i] = field_at(reading, head->box, row, i) * (head->is_normalized ? (float)side : 1);
    }
    if (head->has_corners)
        return (Box){(fields[0] + fields[2]) / 2, (fields[1] + fields[3]) / 2,
                     fields[2] - fields[0], fields[3] - fields[1], 0};
    float angle = head->task == TASK_ORIENTED ? field_at(reading, head->box, row, head->extra) : 0;
    return (Box){fields[0], fields[1], fields[2], fields[3], angle};
}

static float objectness(const Reading *reading, size_t row)
{
    const Head *head = &reading->layout->head;
    return head->kind == HEAD_ANCHOR_BASED ? field_at(reading, head->box, row, BOX_FIELDS) : 1;
}

float reading_score(const Reading *reading, size_t row, size_t class_index)
{
    return objectness(reading, row) *
           field_at(reading, reading->layout->head.score, row, class_index);
}

int64_t reading_top_class(const Reading *reading, size_t row)
{
    size_t classes = reading->layout->head.classes;
    const float *scores = reading->sheets[0].values + row * classes;
    int64_t top = -1;
    for (size_t i = 0; i < classes; i++)
        if (top < 0 ? !isnan(scores[i]) : scores[i] > scores[top])
            top = (int64_t)i;
    return top;
}

/* Keeps the best `most` of all that are offered, in room for twice as many. */
typedef struct {
    DetectionList list;
    size_t most;
    float floor;
} Shortlist;

static Shortlist shortlist_new(Arena *arena, size_t most, float floor)
{
    return (Shortlist){{ARENA_ARRAY(arena, Detection, 2 * most), 0, 2 * most}, most, floor};
}

static void shortlist_trim(Shortlist *best)
{
    detections_sort(&best->list);
    if (best->list.count >= best->most) {
        best->list.count = best->most;
        best->floor = best->list.items[best->most - 1].score;
    }
}

static inline void shortlist_offer(Shortlist *best, float score, size_t row, size_t class_index)
{
    if (!(score > best->floor))
        return;
    best->list.items[best->list.count++] =
        (Detection){.score = score, .class_index = (int32_t)class_index, .row = (uint32_t)row};
    if (best->list.count == best->list.capacity)
        shortlist_trim(best);
}

/* Offers each class of each row, or only each row's best. */
static DetectionList scan_anchors(Shortlist best, const Reading *reading, size_t image,
                                  bool each_class)
{
    const Head *head = &reading->layout->head;
    const Sheet *sheet = &reading->sheets[head->score.output];
    size_t stride = sheet->fold.inner;
    if (!best.list.items)
        return (DetectionList){0};
    for (size_t row = image * reading->rows; row < (image + 1) * reading->rows; row++) {
        const float *scores = sheet->values +
                              (row / stride * sheet->fold.fields + head->score.offset) * stride +
                              row % stride;
        float factor = objectness(reading, row), top = 0;
        for (size_t i = 0; i < head->classes; i++)
            top = scores[i * stride] > top ? scores[i * stride] : top;
        if (!each_class)
            shortlist_offer(&best, top * factor, row, 0);
        for (size_t i = 0; each_class && top * factor > best.floor && i < head->classes; i++)
            shortlist_offer(&best, scores[i * stride] * factor, row, i);
    }
    shortlist_trim(&best);
    return best.list;
}

static DetectionList scan_selected(Shortlist best, const Reading *reading, size_t image)
{
    const Head *head = &reading->layout->head;
    size_t first = head->is_flat ? 0 : image * reading->rows;
    if (!best.list.items)
        return (DetectionList){0};
    for (size_t row = first; row < first + reading->rows; row++) {
        float class_index = roundf(field_at(reading, head->class_index, row, 0));
        bool is_ours = !head->has_batch_field ||
                       sheet_at(&reading->sheets[head->box.output], row, 0) == (float)image;
        if (is_ours && class_index >= 0 && class_index < (float)INT32_MAX)
            shortlist_offer(&best, field_at(reading, head->score, row, 0), row,
                            (size_t)class_index);
    }
    shortlist_trim(&best);
    return best.list;
}

/* Drops what is not finite. */
static void attach_boxes(DetectionList *detections, const Reading *reading)
{
    size_t kept = 0;
    for (size_t i = 0; i < detections->count; i++) {
        Detection detection = detections->items[i];
        Box box = detection.box = reading_box(reading, detection.row);
        if (isfinite(box.x + box.y + box.width + box.height + box.angle + detection.score))
            detections->items[kept++] = detection;
    }
    detections->count = kept;
}

DetectionList reading_detections(Arena *arena, const Reading *reading, size_t image)
{
    const Head *head = &reading->layout->head;
    if (!reading->fits || image >= reading->images)
        return (DetectionList){0};
    DetectionList found =
        head_is_dense(head)
            ? scan_anchors(shortlist_new(arena, MOST_CANDIDATES, least_score), reading, image, true)
            : scan_selected(shortlist_new(arena, MOST_CANDIDATES, 0), reading, image);
    attach_boxes(&found, reading);
    if (head_is_dense(head))
        detections_suppress(&found);
    return found;
}

const DetectionList *reading_all_detections(Arena *arena, const Reading *reading, size_t images)
{
    DetectionList *found = ARENA_ARRAY(arena, DetectionList, images);
    for (size_t i = 0; found && head_detects(&reading->layout->head) && i < images; i++)
        found[i] = reading_detections(arena, reading, i);
    return arena->failed ? NULL : found;
}

DetectionList reading_best_rows(Arena *arena, const Reading *reading, size_t image, size_t most)
{
    DetectionList rows = scan_anchors(shortlist_new(arena, most, -1), reading, image, false);
    attach_boxes(&rows, reading);
    return rows;
}
