/* The file that describes an Ultralytics dataset. */
#ifndef DATA_LISTING_DATA_YAML_H
#define DATA_LISTING_DATA_YAML_H

#include "data/options.h"

typedef struct {
    const char *file;
    const char *root;                  /* its `path`, or NULL */
    StringList splits[SPLIT_TEST + 1]; /* folders or lists, as written */
    StringList names;                  /* by class; NULL where one is missing */
    size_t classes;                    /* of its names, or else its `nc`; 0 if it has neither */
    size_t keypoint_columns;           /* in a label, by its `kpt_shape` */
    bool is_name_list;                 /* it stands for a classes.txt, which has nothing else */
} DataYaml;

/* Other keys, such as a `download` script, are passed over. */
Status data_yaml_parse(DataYaml *yaml, Arena *arena, Bytes file, Error *error);
Status data_yaml_read(const DataYaml **yaml, Arena *arena, const char *path, Error *error);
/* Of a file with a class's name on each line, as labelling tools write. */
Status data_yaml_read_names(const DataYaml **yaml, Arena *arena, const char *path, Error *error);

const char *split_name(Split split);

#endif
