/*
 * What the columns of labels mean. One line seldom tells: six numbers after the class are a
 * triangle, or a box with a confidence and a track. So the meaning is one that fits all lines.
 */
#ifndef DATA_LABELS_COLUMNS_H
#define DATA_LABELS_COLUMNS_H

#include "data/labels/label.h"
#include "data/labels/lines.h"

typedef enum {
    COLUMNS_DECLARED_POSE, /* a box, and as many keypoints as `kpt_shape` says */
    COLUMNS_POSE,          /* a box, and keypoints that each have a visibility */
    COLUMNS_SCORED_BOX,    /* a box, and a confidence or a track or both */
    COLUMNS_OUTLINE,
    COLUMNS_SCORED_OUTLINE,
    COLUMNS_KINDS,
} LabelColumns;

/* Set the first four fields, and show it every line. */
typedef struct {
    size_t keypoint_columns; /* 0 if nothing declares them */
    bool is_described;       /* by a data.yaml, which would declare them */
    bool wants_keypoints, wants_outlines;

    unsigned misfits;   /* a bit for each of the LabelColumns that a line rules out */
    size_t long_lines;  /* with more than a box */
    size_t least, most; /* values in those */
    size_t like_poses;  /* those whose points lie in the box that they would begin with */
} ColumnSurvey;

/* Fails if no meaning fits both the line and those before it. */
Status columns_observe(ColumnSurvey *survey, Arena *scratch, const LabelLine *line, Error *error);
/* Fails if meanings that give different objects are left. */
Status columns_choose(LabelColumns *columns, const ColumnSurvey *survey, Error *error);

/* The line without what follows its box or its outline. */
LabelLine columns_trim(LabelColumns columns, LabelLine line);
/* From a trimmed line. */
Label label_make(Arena *arena, const LabelLine *line, bool is_oriented);

#endif
