/* The YOLO labels of a dataset's images, as one model is to be judged by them. */
#ifndef DATA_LABELS_LABEL_SET_H
#define DATA_LABELS_LABEL_SET_H

#include "data/dataset.h"

typedef struct {
    size_t classes; /* that the model tells apart; 0 when not known */
    bool is_oriented, has_keypoints;
} LabelUse;

/* The strings are not yet printable. */
typedef struct {
    size_t objects;       /* 0 if there are no labels, or if they cannot be used */
    const char *obstacle; /* why they cannot, or NULL */
    StringList notes;     /* how they were read, where that is not plain */
    Table by_image;
} LabelSet;

/* Labels at fault are no failure: they give an empty set with an obstacle. */
Status label_set_read(LabelSet *set, Arena *arena, const Dataset *dataset, LabelUse use,
                      Error *error);

/* With the model's numbers for the classes. An image without a label file shows no object. */
LabelList label_set_find(const LabelSet *set, const Picture *picture);

#endif
