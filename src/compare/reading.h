/* The outputs of one run as floats, and the detections or classes in them. */
#ifndef COMPARE_READING_H
#define COMPARE_READING_H

#include "compare/deviation.h"
#include "data/dataset.h"
#include "outputs/detection.h"
#include "outputs/layout.h"

/* One output. A row is one place on all axes but that of the fields. */
typedef struct {
    const Tensor *tensor; /* NULL if the output is absent, or no tensor of numbers */
    const float *values;
    Fold fold;
    const Tensor *labels; /* `values` before rounding, if they are labels; otherwise NULL */
} Sheet;

typedef struct {
    const Layout *layout;
    Sheet *sheets;  /* for each of the layout's outputs */
    bool fits;      /* whether the shapes are those of the layout's head */
    size_t images;  /* in the batch, without the repeats that fill it */
    size_t rows;    /* of the head, for each image */
    ImageSize size; /* of the input */
} Reading;

/* `places` is from layout_pair_outputs, or NULL. It borrows the outputs' elements. */
Status reading_make(Reading *reading, Arena *arena, const Layout *layout, const TensorList *outputs,
                    const size_t *places, const Sample *sample, Error *error);

static inline size_t sheet_index(const Sheet *sheet, size_t row, size_t field)
{
    Fold fold = sheet->fold;
    return (row / fold.inner * fold.fields + field) * fold.inner + row % fold.inner;
}

static inline float sheet_at(const Sheet *sheet, size_t row, size_t field)
{
    return sheet->values[sheet_index(sheet, row, field)];
}

/* These need a reading that fits. */

Box reading_box(const Reading *reading, size_t row);
/* Of a dense head, with any objectness multiplied in. */
float reading_score(const Reading *reading, size_t row, size_t class_index);
/* Of a classifier; -1 when no score is a number. */
int64_t reading_top_class(const Reading *reading, size_t row);

/* Sorted, after NMS where the model has none; empty if the reading does not fit. */
DetectionList reading_detections(Arena *arena, const Reading *reading, size_t image);
/* Those of each of the first `images`; all empty for no detector. NULL if the arena fails. */
const DetectionList *reading_all_detections(Arena *arena, const Reading *reading, size_t images);
/* Of a dense head: up to `most` of the image's rows, each with its best score, best first. */
DetectionList reading_best_rows(Arena *arena, const Reading *reading, size_t image, size_t most);

#endif
