/* The outputs of one run as floats, and the detections in them. */
#ifndef OUTPUTS_READING_H
#define OUTPUTS_READING_H

#include "outputs/detection.h"
#include "outputs/layout.h"

typedef struct {
    const Layout *layout;
    const ModelRun *run;
    OutputRows *outputs; /* for each of the layout's */

    bool fits;      /* whether the layout has a head, and the shapes are those of it */
    size_t images;  /* in the batch, without the repeats that fill it */
    size_t rows;    /* of the head, for each image; of a flat one, for all together */
    ImageSize size; /* of the input */
} Reading;

/* `places` is from layout_pair_outputs, or NULL. It borrows the run. */
Status reading_make(Reading *reading, Arena *arena, const Layout *layout, const ModelRun *run,
                    const size_t *places, Error *error);

/* Sorted, after NMS where the model has none; empty if the reading does not fit. */
DetectionList reading_detections(Arena *arena, const Reading *reading, size_t image);

/* These need a reading that fits. */

static inline float reading_field(const Reading *reading, Field field, size_t row, size_t index)
{
    return rows_at(&reading->outputs[field.output], row, field.offset + index);
}

static inline RowScores reading_scores(const Reading *reading, size_t row)
{
    return row_scores(&reading->layout->head.scores, reading->outputs, row);
}

Box reading_box(const Reading *reading, size_t row);

typedef struct {
    Point place;      /* in the input's pixels */
    float visibility; /* 1 if the head has none */
} Keypoint;

static inline size_t head_keypoint_count(const Head *head)
{
    return head->keypoints.stride > 0 ? head->keypoints.points.count / head->keypoints.stride : 0;
}

Keypoint reading_keypoint(const Reading *reading, size_t row, size_t index);

#endif
