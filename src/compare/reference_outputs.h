/* What is kept of the reference's outputs on one sample, whatever the metrics. */
#ifndef COMPARE_REFERENCE_OUTPUTS_H
#define COMPARE_REFERENCE_OUTPUTS_H

#include "compare/excerpt.h"
#include "outputs/reading.h"

typedef struct {
    const char *path;
    DetectionList detections;
    DetectionList anchors; /* of a dense head, the best rows */
} ImageOutputs;

typedef struct {
    Excerpt *excerpts; /* for each output */
    size_t image_count;
    ImageOutputs *images; /* of a detector */
} ReferenceOutputs;

/* With `is_whole` they borrow every element from the reading; otherwise they are small copies. */
Status reference_outputs_keep(ReferenceOutputs *kept, Arena *arena, const Reading *reading,
                              bool is_whole, Error *error);

#endif
