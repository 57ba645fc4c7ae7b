/* Which of a model's classes a label means. */
#ifndef DATA_LABELS_CLASSES_H
#define DATA_LABELS_CLASSES_H

#include "data/listing/data_yaml.h"

typedef struct {
    const DataYaml *yaml;   /* may be NULL */
    size_t model_classes;   /* 0 when not known */
    const int32_t *by_name; /* for each of the data.yaml's, or -1; NULL to go by number */
    const char *note;       /* what a user would not expect, or NULL */
} ClassMap;

/* How many of the names the model has too, in any place. */
size_t classes_count_shared(Arena *arena, const StringList *names, const StringList *model_names);

/* Goes by the names where both sides have real ones. Fails if numbers cannot be trusted either. */
Status class_map_make(ClassMap *map, Arena *arena, const DataYaml *yaml,
                      const StringList *model_names, size_t model_classes, Error *error);
/* Fails if the model lacks the class. */
Status class_map_apply(int32_t *class_index, const ClassMap *map, Error *error);

#endif
