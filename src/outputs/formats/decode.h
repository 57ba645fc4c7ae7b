/* The ways from rows to detections, which the formats share. All need a reading that fits. */
#ifndef OUTPUTS_FORMATS_DECODE_H
#define OUTPUTS_FORMATS_DECODE_H

#include "outputs/reading.h"

/* Rows with a score for each class, any of which may be an object. */
DetectionList decode_scored(Arena *arena, const Reading *reading, size_t image);
/* Rows that name their class. */
DetectionList decode_labelled(Arena *arena, const Reading *reading, size_t image);

/* Up to `most` of the image's rows, each with its best score, best first and without NMS. */
DetectionList decode_best_rows(Arena *arena, const Reading *reading, size_t image, size_t most);

#endif
