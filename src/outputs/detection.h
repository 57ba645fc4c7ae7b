/* Objects found in an image, and how much two of them overlap. */
#ifndef OUTPUTS_DETECTION_H
#define OUTPUTS_DETECTION_H

#include "data/labels/label.h"

/* In the pixels of the model's input; Picture.place leads back to the image. */
typedef struct {
    Box box;
    float score;
    int32_t class_index;
    uint32_t row; /* of the output that it was read from */
} Detection;

/* Highest score first. */
typedef VECTOR(Detection) DetectionList;

void box_corners(Point corners[BOX_CORNERS], const Box *box);
/* Intersection over union, also of turned boxes. */
double box_overlap(const Box *a, const Box *b);

/* Equal scores are ordered by row and class. */
void detections_sort(DetectionList *detections);
/* The start of a sorted list, down to that score. */
DetectionList detections_from(DetectionList detections, float score);
/* Empty if the arena fails. */
DetectionList detections_copy(Arena *arena, DetectionList detections);

/*
 * Of a sorted list, keeps the best 100, as COCO does, and in a crowd all that reach `faint`. With
 * `suppresses`, each that overlaps a better one of its class goes first.
 */
void detections_thin(DetectionList *detections, float faint, bool suppresses);

#endif
