#include "outputs/head.h"

const char *head_describe(Arena *arena, const Head *head)
{
    static const char *const tasks[] = {[TASK_DETECT] = "",
                                        [TASK_SEGMENT] = ", masks",
                                        [TASK_POSE] = ", keypoints",
                                        [TASK_ORIENTED] = ", oriented boxes"};
    if (head->classes == 0)
        return arena_printf(arena, "%s%s", head->title, tasks[head->task]);
    return arena_printf(arena, "%s%s, %zu class%s", head->title, tasks[head->task], head->classes,
                        head->classes == 1 ? "" : "es");
}
