#include "outputs/formats/decode.h"

/* As Ultralytics validates: every class of every anchor above a low score enters NMS. */
enum { USUAL_CANDIDATES = 3000, MOST_CANDIDATES = 30000 };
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

typedef struct {
    size_t first, end;
} RowRange;

static size_t counted_rows(const Reading *reading, size_t image)
{
    float count = reading_field(reading, reading->layout->head.row_count, image, 0);
    return count > 0 ? (size_t)fminf(count, (float)reading->rows) : 0;
}

static RowRange rows_of_image(const Reading *reading, size_t image)
{
    const Head *head = &reading->layout->head;
    size_t first = head->is_flat ? 0 : image * reading->rows, end = first + reading->rows;
    if (head->row_count.count == 0)
        return (RowRange){first, end};
    for (size_t i = 0; head->is_flat && i < image; i++)
        first += counted_rows(reading, i);
    return (RowRange){first, MIN(first + counted_rows(reading, image), end)};
}

static void offer_row(Shortlist *best, const Reading *reading, size_t row, bool each_class)
{
    Field label = reading->layout->head.class_index;
    RowScores scores = reading_scores(reading, row);
    if (scores.factor <= best->floor)
        return;
    size_t top = row_top_class(&scores);
    float score = row_score(&scores, top);
    if (label.count > 0) {
        float class_index = roundf(reading_field(reading, label, row, 0));
        if (class_index >= 0 && class_index < (float)INT32_MAX)
            shortlist_offer(best, score, row, (size_t)class_index);
    } else if (!each_class) {
        shortlist_offer(best, score, row, top);
    } else {
        for (size_t i = 0; !(score <= best->floor) && i < scores.count; i++)
            shortlist_offer(best, row_score(&scores, i), row, i);
    }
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

static DetectionList scan(Shortlist best, const Reading *reading, size_t image, bool each_class)
{
    Field owner = reading->layout->head.image_index;
    RowRange rows = rows_of_image(reading, image);
    if (!best.list.items)
        return (DetectionList){0};
    for (size_t row = rows.first; row < rows.end; row++)
        if (owner.count == 0 || reading_field(reading, owner, row, 0) == (float)image)
            offer_row(&best, reading, row, each_class);
    shortlist_trim(&best);
    attach_boxes(&best.list, reading);
    return best.list;
}

static DetectionList decode(Arena *arena, const Reading *reading, size_t image, float floor)
{
    const Head *head = &reading->layout->head;
    float faint = score_threshold(&head->scores) - THRESHOLD_MARGIN;
    DetectionList found = scan(shortlist_new(arena, USUAL_CANDIDATES, floor), reading, image, true);
    if (detections_from(found, faint).count == USUAL_CANDIDATES)
        found = scan(shortlist_new(arena, MOST_CANDIDATES, faint), reading, image, true);
    detections_thin(&found, faint, head->has_anchors);
    return found;
}

DetectionList decode_scored(Arena *arena, const Reading *reading, size_t image)
{
    return decode(arena, reading, image, least_score);
}

DetectionList decode_labelled(Arena *arena, const Reading *reading, size_t image)
{
    return decode(arena, reading, image, 0);
}

DetectionList decode_best_rows(Arena *arena, const Reading *reading, size_t image, size_t most)
{
    return scan(shortlist_new(arena, most, -1), reading, image, false);
}
