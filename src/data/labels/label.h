/* An object that a label shows, and the shapes of objects. */
#ifndef DATA_LABELS_LABEL_H
#define DATA_LABELS_LABEL_H

#include "base/vector.h"
#include "data/image/image.h"

/* Upright unless `angle`, in radians, turns it clockwise about its centre. */
typedef struct {
    float x, y, width, height, angle;
} Box;

typedef struct {
    float x, y;
} Point;

typedef VECTOR(Point) PointList;

enum { BOX_CORNERS = 4 };

/* In fractions of the image. */
typedef struct {
    int32_t class_index;
    Box box;        /* upright; around the outline if the line gave one */
    PointList hull; /* of that outline, if the boxes are to be oriented */
} Label;

typedef VECTOR(Label) LabelList;

/* For an image that lies at `place`: the least rectangle around the hull, or else the box. */
Box label_box(const Label *label, Rectangle place);

/* An outline is `count` numbers: x and y in turn. */
Box outline_bounds(const float *outline, size_t count);
PointList outline_hull(Arena *arena, const float *outline, size_t count);

#endif
