#include "outputs/formats/decode.h"

#include <math.h>

/* As Ultralytics validates: every class of every anchor above a low score enters NMS. */
enum { MOST_CANDIDATES = 3000 };
static const float least_score = 0.001F;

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
    const OutputRows *output = &reading->outputs[head->score.output];
    size_t stride = output->fold.inner;
    if (!best.list.items)
        return (DetectionList){0};
    for (size_t row = image * reading->rows; row < (image + 1) * reading->rows; row++) {
        const float *scores = output->values +
                              (row / stride * output->fold.fields + head->score.offset) * stride +
                              row % stride;
        float factor = reading_objectness(reading, row), top = 0;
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
        float class_index = roundf(reading_field(reading, head->class_index, row, 0));
        bool is_ours = !head->has_batch_field ||
                       rows_at(&reading->outputs[head->box.output], row, 0) == (float)image;
        if (is_ours && class_index >= 0 && class_index < (float)INT32_MAX)
            shortlist_offer(&best, reading_field(reading, head->score, row, 0), row,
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

DetectionList decode_anchors(Arena *arena, const Reading *reading, size_t image)
{
    DetectionList found =
        scan_anchors(shortlist_new(arena, MOST_CANDIDATES, least_score), reading, image, true);
    attach_boxes(&found, reading);
    detections_suppress(&found);
    return found;
}

DetectionList decode_selected(Arena *arena, const Reading *reading, size_t image)
{
    DetectionList found = scan_selected(shortlist_new(arena, MOST_CANDIDATES, 0), reading, image);
    attach_boxes(&found, reading);
    return found;
}

DetectionList decode_best_anchors(Arena *arena, const Reading *reading, size_t image, size_t most)
{
    DetectionList rows = scan_anchors(shortlist_new(arena, most, -1), reading, image, false);
    attach_boxes(&rows, reading);
    return rows;
}
