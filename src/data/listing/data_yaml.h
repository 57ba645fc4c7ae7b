/* The file that describes an Ultralytics dataset. */
#ifndef DATA_LISTING_DATA_YAML_H
#define DATA_LISTING_DATA_YAML_H

#include "data/options.h"

typedef struct {
    const char *root;                  /* its `path`, or NULL */
    StringList splits[SPLIT_TEST + 1]; /* folders or lists, as written */
    StringList names;                  /* by class; NULL where one is missing */
} DataYaml;

/* Other keys, such as a `download` script, are passed over. */
Status data_yaml_parse(DataYaml *yaml, Arena *arena, Bytes file, Error *error);

/* Appends the folders and lists of the chosen split, as found from the file at `path`. */
Status data_yaml_locate(StringList *found, Arena *arena, const DataYaml *yaml, const char *path,
                        const DataOptions *options, Error *error);

#endif
