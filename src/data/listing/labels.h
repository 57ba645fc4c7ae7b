/* YOLO label files: one object a line, in fractions of the image. */
#ifndef DATA_LISTING_LABELS_H
#define DATA_LISTING_LABELS_H

#include "base/vector.h"

/* Upright unless `angle`, in radians, turns it clockwise about its centre. */
typedef struct {
    float x, y, width, height, angle;
} Box;

typedef struct {
    float x, y;
} Point;

enum { BOX_CORNERS = 4 };

typedef struct {
    int32_t class_index;
    Box box; /* upright; around the outline if the line gave one */
    bool has_corners;
    Point corners[BOX_CORNERS];
} Label;

typedef VECTOR(Label) LabelList;

/*
 * A line is a class and then a box (4 numbers) or an outline (3 or more points). With `keypoints`,
 * what follows the box is passed over.
 */
Status labels_parse(LabelList *labels, Arena *arena, Bytes file, bool keypoints, Error *error);

#endif
