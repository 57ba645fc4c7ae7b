#include "outputs/detection.h"

#include <math.h>
#include <stdlib.h>

/* Each of the four cuts can at most double the corners, whatever rounding does. */
enum { MOST_CORNERS = BOX_CORNERS << BOX_CORNERS };

enum { USUAL_DETECTIONS = 100, MOST_DETECTIONS = 2000 };

/* Ultralytics' default. */
static const double suppressing_overlap = 0.7;

typedef struct {
    size_t count;
    Point corners[MOST_CORNERS];
} Polygon;

void box_corners(Point corners[BOX_CORNERS], const Box *box)
{
    static const Point unit[BOX_CORNERS] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    float cosine = cosf(box->angle), sine = sinf(box->angle);
    for (size_t i = 0; i < BOX_CORNERS; i++) {
        float x = unit[i].x * box->width / 2, y = unit[i].y * box->height / 2;
        corners[i] = (Point){box->x + x * cosine - y * sine, box->y + x * sine + y * cosine};
    }
}

/* Positive when `point` lies on the inner side of a box's edge from `from` to `to`. */
static double side_of(Point from, Point to, Point point)
{
    return ((double)to.x - from.x) * ((double)point.y - from.y) -
           ((double)to.y - from.y) * ((double)point.x - from.x);
}

static void cut(Polygon *polygon, Point from, Point to)
{
    Polygon whole = *polygon;
    polygon->count = 0;
    for (size_t i = 0; i < whole.count; i++) {
        Point here = whole.corners[i], next = whole.corners[(i + 1) % whole.count];
        double side = side_of(from, to, here), next_side = side_of(from, to, next);
        if (side >= 0)
            polygon->corners[polygon->count++] = here;
        if (side * next_side < 0) {
            float share = (float)(side / (side - next_side));
            polygon->corners[polygon->count++] =
                (Point){here.x + share * (next.x - here.x), here.y + share * (next.y - here.y)};
        }
    }
}

static double turned_intersection(const Box *a, const Box *b)
{
    float reach = (a->width + a->height + b->width + b->height) / 2;
    if (fabsf(a->x - b->x) > reach || fabsf(a->y - b->y) > reach)
        return 0;
    Polygon shared = {.count = BOX_CORNERS};
    Point edges[BOX_CORNERS];
    box_corners(shared.corners, a);
    box_corners(edges, b);
    for (size_t i = 0; i < BOX_CORNERS; i++)
        cut(&shared, edges[i], edges[(i + 1) % BOX_CORNERS]);
    double area = 0;
    for (size_t i = 1; i + 1 < shared.count; i++)
        area += side_of(shared.corners[0], shared.corners[i], shared.corners[i + 1]) / 2;
    return area;
}

static double shared_length(double a, double a_size, double b, double b_size)
{
    double length = MIN(a + a_size / 2, b + b_size / 2) - MAX(a - a_size / 2, b - b_size / 2);
    return MAX(length, 0);
}

double box_overlap(const Box *a, const Box *b)
{
    if (a->x == b->x && a->y == b->y && a->width == b->width && a->height == b->height &&
        a->angle == b->angle)
        return 1;
    if (MIN(a->width, a->height) <= 0 || MIN(b->width, b->height) <= 0)
        return 0;
    double shared = a->angle != 0 || b->angle != 0
                        ? turned_intersection(a, b)
                        : shared_length(a->x, a->width, b->x, b->width) *
                              shared_length(a->y, a->height, b->y, b->height);
    double overlap =
        shared / ((double)a->width * a->height + (double)b->width * b->height - shared);
    return overlap > 0 ? MIN(overlap, 1) : 0;
}

static int compare_detections(const void *left, const void *right)
{
    const Detection *a = left, *b = right;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    if (a->row != b->row)
        return a->row < b->row ? -1 : 1;
    return (a->class_index > b->class_index) - (a->class_index < b->class_index);
}

void detections_sort(DetectionList *detections)
{
    if (detections->count > 1)
        qsort(detections->items, detections->count, sizeof(Detection), compare_detections);
}

DetectionList detections_from(DetectionList detections, float score)
{
    size_t count = 0;
    while (count < detections.count && detections.items[count].score >= score)
        count++;
    return (DetectionList){detections.items, count, count};
}

DetectionList detections_copy(Arena *arena, DetectionList detections)
{
    Detection *items = arena_copy(arena, detections.items, detections.count, sizeof *items);
    return items ? (DetectionList){items, detections.count, detections.count} : (DetectionList){0};
}

static bool is_suppressed(const Detection *detection, const Detection *better, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (better[i].class_index == detection->class_index &&
            box_overlap(&better[i].box, &detection->box) > suppressing_overlap)
            return true;
    return false;
}

void detections_thin(DetectionList *detections, float faint, bool suppresses)
{
    size_t kept = 0;
    for (size_t i = 0; i < detections->count; i++) {
        const Detection *detection = &detections->items[i];
        if (kept >= (detection->score >= faint ? MOST_DETECTIONS : USUAL_DETECTIONS))
            break;
        if (!suppresses || !is_suppressed(detection, detections->items, kept))
            detections->items[kept++] = *detection;
    }
    detections->count = kept;
}
