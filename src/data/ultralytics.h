/* What Ultralytics' exporters, and YOLOv5's, say of a model in its metadata. */
#ifndef DATA_ULTRALYTICS_H
#define DATA_ULTRALYTICS_H

#include "data/options.h"
#include "ir/model.h"

/* What is missing or cannot be read is empty. */
typedef struct {
    const char *task; /* "detect", "classify" and so on; YOLOv5 names none */
    bool has_stride;  /* as all of them do */
    bool finds_boxes;
    bool selects_boxes; /* the model picks the final ones, by NMS or end to end */
    bool is_rt_detr;
    ImageSize size;
    size_t keypoint_columns; /* of one object */
    StringList names;        /* by class; NULL where one is missing */
} UltralyticsMetadata;

/* Lives in the arena. A part that was cut out of a model has the task of the whole. */
UltralyticsMetadata ultralytics_read(Arena *arena, const Model *model);
/* "{0: 'person', 1: 'bicycle'}" or a list, which happen to be YAML. */
StringList ultralytics_parse_names(Arena *arena, const char *text);

#endif
