/* What a model's outputs mean: recognized from shapes, dataflow and metadata, never from names. */
#ifndef OUTPUTS_HEAD_H
#define OUTPUTS_HEAD_H

#include "outputs/trace.h"

typedef enum {
    HEAD_NONE,
    HEAD_CLASSIFIER,
    HEAD_ANCHOR_FREE,  /* a row for each anchor: a box and a score for each class */
    HEAD_ANCHOR_BASED, /* the same, with an objectness that multiplies the scores */
    HEAD_END_TO_END,   /* a row for each detection: a box, a score and a class */
    HEAD_BUILT_IN_NMS, /* likewise */
} HeadKind;

typedef enum { TASK_DETECT, TASK_SEGMENT, TASK_POSE, TASK_ORIENTED } Task;

/* Where something lies in each row. */
typedef struct {
    size_t output, offset;
    size_t fields; /* in a row of that output */
} Field;

typedef struct {
    HeadKind kind;
    Task task;
    int axis; /* of the fields: -1, or -2 when the rows come last */
    size_t classes;
    Field box, score;
    Field class_index;    /* of a selecting head */
    size_t extra;         /* where mask weights, keypoints or the angle begin in the box's row */
    bool has_corners;     /* rather than a centre and a size */
    bool is_normalized;   /* boxes are fractions of the input */
    bool is_flat;         /* there is no batch axis */
    bool has_batch_field; /* a flat row begins with its image's number */
} Head;

Head head_recognize(Tracer *tracer);

/* "anchor-free detector, masks, 80 classes"; "" for HEAD_NONE. */
const char *head_describe(Arena *arena, const Head *head);

static inline bool head_is_dense(const Head *head)
{
    return head->kind == HEAD_ANCHOR_FREE || head->kind == HEAD_ANCHOR_BASED;
}

static inline bool head_selects(const Head *head)
{
    return head->kind == HEAD_END_TO_END || head->kind == HEAD_BUILT_IN_NMS;
}

static inline bool head_detects(const Head *head)
{
    return head_is_dense(head) || head_selects(head);
}

#endif
