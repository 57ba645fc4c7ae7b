#include "outputs/head.h"

HeadParts head_parts(const Head *head)
{
    const HeadPart named[] = {
        {head->image_index, "images", .is_number = true},
        {head->box, .name = "boxes"},
        {head->scores.objectness, .name = "objectness"},
        {head->scores.classes, .name = "scores"},
        {head->class_index, "classes", .is_number = true},
        {head->angle, .name = "angles"},
        {head->keypoints.points, .name = "keypoints"},
        {head->keypoints.visibility, .name = "visibility"},
        {head->masks.weights, .name = "mask weights"},
    };
    HeadParts parts = {0};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i].field.count > 0)
            parts.items[parts.count++] = named[i];
    for (size_t i = 0; i < head->attribute_count; i++)
        parts.items[parts.count++] =
            (HeadPart){head->attributes[i], "attributes", .is_attribute = true};
    return parts;
}

bool head_covers(const Head *head, size_t output, size_t place)
{
    HeadParts parts = head_parts(head);
    for (size_t i = 0; i < parts.count; i++)
        if (field_covers(parts.items[i].field, output, place))
            return true;
    return false;
}

bool head_reads(const Head *head, size_t output)
{
    HeadParts parts = head_parts(head);
    for (size_t i = 0; i < parts.count; i++)
        if (parts.items[i].field.output == output)
            return true;
    return field_covers(head->row_count, output, 0) ||
           field_covers(head->kept_rows.field, output, 0) ||
           (head->masks.kind != MASKS_NONE && head->masks.output == output);
}

void head_take_objectness(Head *head)
{
    ScoreFields *scores = &head->scores;
    scores->objectness = field_part(scores->classes, 0, 1);
    scores->objectness_scale = scores->scale;
    scores->classes = field_part(scores->classes, 1, scores->classes.count - 1);
    head->classes = scores->classes.count;
    head->title = "anchor-based detector";
}

const char *head_describe(Arena *arena, const Head *head)
{
    static const char *const tasks[] = {[TASK_DETECT] = "",
                                        [TASK_SEGMENT] = ", masks",
                                        [TASK_POSE] = ", keypoints",
                                        [TASK_ORIENTED] = ", oriented boxes"};
    if (head->classes == 0)
        return arena_printf(arena, "%s%s", head->title, tasks[head->task]);
    return arena_printf(arena, "%s%s, %zu class%s%s", head->title, tasks[head->task], head->classes,
                        head->classes == 1 ? "" : "es",
                        head->scores.background == BACKGROUND_NONE ? "" : " and a background");
}
