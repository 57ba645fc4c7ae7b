/* Finding what describes an image. */
#ifndef DATA_LABELS_FIND_H
#define DATA_LABELS_FIND_H

#include "data/listing/data_yaml.h"

/* Its YOLO label file, under "labels" in place of "images", or beside it; or NULL. */
const char *labels_find(Arena *arena, const char *image);

/* A data.yaml a little above it that has it in a split, or NULL. */
const DataYaml *data_yaml_find(Arena *arena, const char *image);

/* A list of classes beside a label file or one folder above, if it has any of the model's. */
const DataYaml *name_list_find(Arena *arena, const char *labels, const StringList *model_names);

#endif
