/* Finding the folders and lists of a data.yaml's split. */
#ifndef DATA_LISTING_SPLIT_H
#define DATA_LISTING_SPLIT_H

#include "data/listing/data_yaml.h"

typedef struct {
    const char *root; /* of the dataset */
    StringList parts;
    StringList notes; /* on the parts that have moved */
} SplitPlaces;

/* The split that the options ask for: never another, and never from another dataset. */
Status split_locate(SplitPlaces *places, Arena *arena, const DataYaml *yaml,
                    const DataOptions *options, Error *error);

/* Whether a folder of any split holds that file. */
bool splits_hold(Arena *arena, const DataYaml *yaml, const char *path);

#endif
