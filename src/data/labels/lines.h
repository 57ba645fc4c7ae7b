/* The numbers in a YOLO label file: one object a line. */
#ifndef DATA_LABELS_LINES_H
#define DATA_LABELS_LINES_H

#include "base/vector.h"

typedef struct {
    size_t number; /* in the file, from 1 */
    int32_t class_index;
    const float *values; /* after the class */
    size_t count;
} LabelLine;

typedef VECTOR(LabelLine) LabelLines;

/* Blank lines and # comments are left out. */
Status label_lines_parse(LabelLines *lines, Arena *arena, Bytes file, Error *error);

#endif
