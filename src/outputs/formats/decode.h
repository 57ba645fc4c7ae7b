/* The ways from rows to detections, which the formats share. All need a reading that fits. */
#ifndef OUTPUTS_FORMATS_DECODE_H
#define OUTPUTS_FORMATS_DECODE_H

#include "outputs/reading.h"

/* Rows that are anchors: every class of every row enters NMS. */
DetectionList decode_anchors(Arena *arena, const Reading *reading, size_t image);
/* Rows that are detections already. */
DetectionList decode_selected(Arena *arena, const Reading *reading, size_t image);

/* Up to `most` of the image's anchors, each with its best score, best first. */
DetectionList decode_best_anchors(Arena *arena, const Reading *reading, size_t image, size_t most);

#endif
