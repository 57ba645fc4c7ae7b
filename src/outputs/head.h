/* Where a detector's outputs hold their boxes, scores and classes, and all that goes with them. */
#ifndef OUTPUTS_HEAD_H
#define OUTPUTS_HEAD_H

#include "outputs/field.h"

typedef struct BoxFormat BoxFormat;

typedef enum { TASK_DETECT, TASK_SEGMENT, TASK_POSE, TASK_ORIENTED } Task;

/* What a box's fields are. */
typedef enum { BOX_CENTRE_SIZE, BOX_TWO_CORNERS, BOX_CORNER_SIZE, BOX_FOUR_CORNERS } BoxSpelling;

enum { MOST_ATTRIBUTES = 8, POLYGON_FIELDS = 8 };

typedef struct {
    Field points;
    size_t stride;    /* 2 for x and y, or 3 with a visibility */
    Field visibility; /* if it has an output of its own */
    ScoreScale visibility_scale;
    bool are_normalized;
} KeypointFields;

typedef enum {
    MASKS_NONE,
    MASKS_FROM_PROTOTYPES, /* each row weighs maps that all share */
    MASKS_FOR_EACH_ROW,
} MaskKind;

typedef struct {
    MaskKind kind;
    size_t output; /* of the maps */
    Field weights;
    bool has_channels_last;
    ScoreScale scale;
} MaskFields;

/* An NMS's choice among the anchors. */
typedef struct {
    Field field;        /* all of the output */
    bool names_anchors; /* in its last field; otherwise only its length is understood */
    bool names_classes;
} KeptRows;

/* Zeroed, the model is no detector. */
typedef struct {
    const BoxFormat *format;
    const char *title; /* "anchor-free detector" */
    Task task;
    size_t classes;  /* 0 when not known */
    bool is_certain; /* by metadata or dataflow, so that labels need not confirm it */

    Field box, angle;
    BoxSpelling spelling;
    bool is_normalized; /* boxes are fractions of the input */
    bool is_in_degrees; /* the angle is */

    ScoreFields scores;
    Field class_index; /* without it, a row has a score for each class */
    bool has_anchors;  /* rows keep their places, and an object has several */

    bool is_flat;      /* there is no batch axis */
    Field image_index; /* of a flat row */
    Field row_count;   /* one for each image: the rows beyond it are padding */

    KeptRows kept_rows;
    KeypointFields keypoints;
    MaskFields masks;
    Field attributes[MOST_ATTRIBUTES]; /* whatever else a row holds */
    size_t attribute_count;
} Head;

/* A field, with the word for it in a table of errors. */
typedef struct {
    Field field;
    const char *name;
    bool is_attribute;
    bool is_number; /* of a class or an image, by which rows are paired: it has no error */
} HeadPart;

typedef struct {
    size_t count;
    HeadPart items[MOST_ATTRIBUTES + 9];
} HeadParts;

/* All that the head has in each row. */
HeadParts head_parts(const Head *head);
/* Whether one of those covers that field of that output. */
bool head_covers(const Head *head, size_t output, size_t place);
/* Whether the output has such parts, or holds the masks' maps or the count of rows. */
bool head_reads(const Head *head, size_t output);

/* Makes the first of its classes the objectness. */
void head_take_objectness(Head *head);

/* "anchor-free detector, masks, 80 classes" */
const char *head_describe(Arena *arena, const Head *head);

static inline bool head_detects(const Head *head)
{
    return head->format != NULL;
}

static inline bool head_is_oriented(const Head *head)
{
    return head->angle.count > 0 || head->spelling == BOX_FOUR_CORNERS;
}

/* Whether its rows may change places. */
static inline bool head_selects(const Head *head)
{
    return head_detects(head) && !head->has_anchors;
}

#endif
