/* Where a detector's outputs hold their boxes, scores and classes. */
#ifndef OUTPUTS_HEAD_H
#define OUTPUTS_HEAD_H

#include "base/arena.h"

typedef struct BoxFormat BoxFormat;

typedef enum { TASK_DETECT, TASK_SEGMENT, TASK_POSE, TASK_ORIENTED } Task;

/* Where something lies in each row. */
typedef struct {
    size_t output, offset;
    size_t fields; /* in a row of that output; 0 when there is no such thing */
} Field;

/* Zeroed, the model is no detector. */
typedef struct {
    const BoxFormat *format;
    const char *title; /* "anchor-free detector" */
    Task task;
    int axis; /* of the fields: -1, or -2 when the rows come last */
    size_t classes;
    Field box, score;
    Field objectness;     /* multiplies the scores */
    Field class_index;    /* of a selecting head */
    size_t extra;         /* where mask weights, keypoints or the angle begin in the box's row */
    bool is_dense;        /* a row is an anchor with a score for each class, and not a detection */
    bool has_corners;     /* rather than a centre and a size */
    bool is_normalized;   /* boxes are fractions of the input */
    bool is_flat;         /* there is no batch axis */
    bool has_batch_field; /* a flat row begins with its image's number */
} Head;

/* "anchor-free detector, masks, 80 classes" */
const char *head_describe(Arena *arena, const Head *head);

static inline bool head_detects(const Head *head)
{
    return head->format != NULL;
}

static inline bool head_selects(const Head *head)
{
    return head_detects(head) && !head->is_dense;
}

#endif
