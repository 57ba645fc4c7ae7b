#include "compare/labels.h"

#include <math.h>

static Point place_point(Point point, Rectangle place)
{
    return (Point){place.left + point.x * place.width, place.top + point.y * place.height};
}

static float distance(Point a, Point b)
{
    return hypotf(b.x - a.x, b.y - a.y);
}

/* The corners are those of a rectangle, up to the labeller's hand. */
static Box turned_box(const Label *label, Rectangle place)
{
    Point corners[BOX_CORNERS];
    Box box = {0};
    for (size_t i = 0; i < BOX_CORNERS; i++) {
        corners[i] = place_point(label->corners[i], place);
        box.x += corners[i].x / BOX_CORNERS;
        box.y += corners[i].y / BOX_CORNERS;
    }
    box.width = (distance(corners[0], corners[1]) + distance(corners[2], corners[3])) / 2;
    box.height = (distance(corners[1], corners[2]) + distance(corners[3], corners[0])) / 2;
    box.angle = atan2f(corners[1].y - corners[0].y + corners[2].y - corners[3].y,
                       corners[1].x - corners[0].x + corners[2].x - corners[3].x);
    return box;
}

static Box upright_box(const Label *label, Rectangle place)
{
    Point centre = place_point((Point){label->box.x, label->box.y}, place);
    return (Box){centre.x, centre.y, label->box.width * place.width,
                 label->box.height * place.height, 0};
}

/* In the pixels of the model's input. */
static Status read_truth(DetectionList *truth, Arena *arena, const Picture *picture, Task task,
                         Error *error)
{
    LabelList labels;
    TRY(picture_read_labels(&labels, arena, picture, task == TASK_POSE, error));
    *truth = (DetectionList){0};
    for (size_t i = 0; i < labels.count; i++) {
        const Label *label = &labels.items[i];
        Box box = task == TASK_ORIENTED && label->has_corners ? turned_box(label, picture->place)
                                                              : upright_box(label, picture->place);
        VECTOR_PUSH(arena, truth, (Detection){box, .score = 1, .class_index = label->class_index});
    }
    return arena_status(arena, error);
}

Status labels_match(MatchList matches[SIDES], Arena *arena, const SamplePair *pair, Error *error)
{
    const ModelRun *run = pair->actual->run;
    for (size_t i = 0; i < MIN(pair->expected->image_count, run->picture_count); i++) {
        DetectionList truth;
        TRY(read_truth(&truth, pair->scratch, &run->pictures[i], pair->actual->layout->head.task,
                       error));
        matches_add(&matches[REFERENCE], arena, &truth, &pair->expected->images[i].detections);
        matches_add(&matches[CANDIDATE], arena, &truth, &pair->found[i]);
    }
    return arena_status(arena, error);
}
