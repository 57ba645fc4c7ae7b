/* Objects found in an image, and how much two of them overlap. */
#ifndef OUTPUTS_DETECTION_H
#define OUTPUTS_DETECTION_H

#include "data/listing/labels.h"

/* The score from which a detection counts as the model's answer. */
#define CONFIDENT_SCORE 0.25F

enum { MOST_DETECTIONS = 100 };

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
/* The confident ones at the start of a sorted list. */
DetectionList detections_confident(DetectionList detections);
/* Empty if the arena fails. */
DetectionList detections_copy(Arena *arena, DetectionList detections);

/* Sorts, drops each that overlaps a better one of its class, and keeps MOST_DETECTIONS. */
void detections_suppress(DetectionList *detections);

#endif
