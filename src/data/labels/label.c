#include "data/labels/label.h"

#include <math.h>
#include <stdlib.h>

Box outline_bounds(const float *outline, size_t count)
{
    float left = outline[0], right = left, top = outline[1], bottom = top;
    for (size_t i = 0; i + 1 < count; i += 2) {
        left = MIN(left, outline[i]);
        right = MAX(right, outline[i]);
        top = MIN(top, outline[i + 1]);
        bottom = MAX(bottom, outline[i + 1]);
    }
    return (Box){(left + right) / 2, (top + bottom) / 2, right - left, bottom - top, 0};
}

static int compare_points(const void *first, const void *second)
{
    const Point *a = first, *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

static bool turns_left(Point a, Point b, Point c)
{
    return ((double)b.x - a.x) * ((double)c.y - a.y) > ((double)b.y - a.y) * ((double)c.x - a.x);
}

/* Andrew's monotone chain: along the sorted points for one side, and back for the other. */
PointList outline_hull(Arena *arena, const float *outline, size_t count)
{
    size_t total = count / 2, size = 0;
    Point *points = arena_copy(arena, outline, total, sizeof *points);
    Point *hull = ARENA_ARRAY(arena, Point, 2 * total);
    if (!points || !hull)
        return (PointList){0};
    qsort(points, total, sizeof *points, compare_points);
    for (size_t side = 0; side < 2; side++) {
        size_t start = size;
        for (size_t i = 0; i < total; i++) {
            Point next = points[side == 0 ? i : total - 1 - i];
            while (size >= start + 2 && !turns_left(hull[size - 2], hull[size - 1], next))
                size--;
            hull[size++] = next;
        }
        size--; /* the other side starts with it */
    }
    return (PointList){hull, size, size};
}

typedef struct {
    double x, y;
} Direction;

typedef struct {
    const PointList *hull;
    Rectangle place;
} Polygon;

static double reach(const Polygon *polygon, size_t corner, Direction direction)
{
    Point point = polygon->hull->items[corner % polygon->hull->count];
    return (polygon->place.left + (double)point.x * polygon->place.width) * direction.x +
           (polygon->place.top + (double)point.y * polygon->place.height) * direction.y;
}

/* Moves a caliper on to the corner that lies farthest in its direction. */
static double advance(size_t *corner, const Polygon *polygon, Direction direction)
{
    while (reach(polygon, *corner + 1, direction) > reach(polygon, *corner, direction))
        *corner += 1;
    return reach(polygon, *corner, direction);
}

/* The least rectangle has a side on an edge, so rotating calipers find it in one round. */
static Box least_rectangle(const Polygon *polygon)
{
    static const Direction right = {1, 0}, down = {0, 1};
    Box best = {0};
    size_t ahead = 0, across = 0, behind = 0;
    for (size_t i = 0; i < polygon->hull->count; i++) {
        double angle = atan2(reach(polygon, i + 1, down) - reach(polygon, i, down),
                             reach(polygon, i + 1, right) - reach(polygon, i, right));
        Direction along = {cos(angle), sin(angle)}, inward = {-along.y, along.x};
        ahead = MAX(ahead, i + 1);
        double end = advance(&ahead, polygon, along);
        across = MAX(across, ahead);
        double far = advance(&across, polygon, inward), near = reach(polygon, i, inward);
        behind = MAX(behind, across);
        double start = -advance(&behind, polygon, (Direction){-along.x, -along.y});
        if (i > 0 && (end - start) * (far - near) >= (double)best.width * best.height)
            continue;
        double u = (start + end) / 2, v = (near + far) / 2;
        best = (Box){(float)(u * along.x + v * inward.x), (float)(u * along.y + v * inward.y),
                     (float)(end - start), (float)fabs(far - near), (float)angle};
    }
    return best;
}

Box label_box(const Label *label, Rectangle place)
{
    if (label->hull.count > 0)
        return least_rectangle(&(Polygon){&label->hull, place});
    Box box = label->box;
    return (Box){place.left + box.x * place.width, place.top + box.y * place.height,
                 box.width * place.width, box.height * place.height, 0};
}
