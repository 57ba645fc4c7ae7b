#include "compare/labels.h"

Status labels_read(LabelSet *labels, Arena *arena, const Dataset *dataset, const Head *head,
                   Error *error)
{
    LabelUse use = {head->classes, head->task == TASK_ORIENTED, head->task == TASK_POSE};
    return label_set_read(labels, arena, dataset, use, error);
}

/* In the pixels of the model's input. */
static DetectionList true_objects(Arena *arena, const LabelSet *set, const Picture *picture)
{
    LabelList labels = label_set_find(set, picture);
    DetectionList truth = {0};
    for (size_t i = 0; i < labels.count; i++)
        VECTOR_PUSH(arena, &truth,
                    (Detection){label_box(&labels.items[i], picture->place), .score = 1,
                                .class_index = labels.items[i].class_index});
    return truth;
}

Status labels_match(MatchList matches[SIDES], Arena *arena, const LabelSet *labels,
                    const SamplePair *pair, Error *error)
{
    const ModelRun *run = pair->actual->run;
    for (size_t i = 0; i < MIN(pair->expected->image_count, run->picture_count); i++) {
        DetectionList truth = true_objects(pair->scratch, labels, &pair->pictures[i]);
        matches_add(&matches[REFERENCE], arena, &truth, &pair->expected->images[i].detections);
        matches_add(&matches[CANDIDATE], arena, &truth, &pair->found[i]);
    }
    TRY(arena_status(pair->scratch, error));
    return arena_status(arena, error);
}
