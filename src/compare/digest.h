/* What is kept of the reference's outputs on one sample. */
#ifndef COMPARE_DIGEST_H
#define COMPARE_DIGEST_H

#include "compare/reading.h"

/* Some rows of one output, side by side. */
typedef struct {
    Sheet sheet;          /* unless whole, its tensor has only a type and a shape */
    size_t rows;          /* in the sheet */
    size_t all_rows;      /* in the output; when there are more, those kept are spread evenly */
    const size_t *chosen; /* or else they are these */
    bool is_whole;        /* the sheet is the output itself */
} Excerpt;

typedef struct {
    const char *path;
    DetectionList detections;
    DetectionList anchors; /* of a dense head, the best rows */
    const float *scores;   /* for each of those, each class */
    int64_t top_class;
} ImageDigest;

typedef struct {
    Excerpt *excerpts; /* for each output */
    size_t image_count;
    ImageDigest *images; /* of a detector or a classifier */
} SampleDigest;

/* With `is_whole` it borrows every element from the reading; otherwise it is small and its own. */
Status digest_make(SampleDigest *digest, Arena *arena, const Reading *reading, const Sample *sample,
                   bool is_whole, Error *error);

/* The output's row that row `index` of the excerpt came from. */
size_t excerpt_row(const Excerpt *excerpt, size_t index);

#endif
