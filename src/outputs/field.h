/* Where something lies in a detector's outputs, and how its scores are read. */
#ifndef OUTPUTS_FIELD_H
#define OUTPUTS_FIELD_H

#include <math.h>

#include "outputs/rows.h"

/* How an output falls into rows. */
typedef struct {
    int axis;      /* of the fields, counted from the end; 0 when each element is a row */
    bool spans;    /* the axes after that one hold fields too */
    size_t fields; /* in a row */
} RowForm;

/* Some neighbouring fields of each row. Zeroed, there is no such thing. */
typedef struct {
    size_t output;
    RowForm form;
    size_t offset, count;
} Field;

static inline Field field_part(Field whole, size_t offset, size_t count)
{
    return (Field){whole.output, whole.form, whole.offset + offset, count};
}

static inline bool field_covers(Field field, size_t output, size_t place)
{
    return field.output == output && place >= field.offset && place < field.offset + field.count;
}

/* The same elements in that form. Without a tensor unless a row has the form's fields. */
OutputRows rows_in_form(const OutputRows *rows, RowForm form);

/* What makes probabilities of the values. */
typedef enum { SCORES_AS_THEY_ARE, SCORES_BY_SIGMOID, SCORES_BY_SOFTMAX } ScoreScale;

/* The class that stands for no object. */
typedef enum { BACKGROUND_NONE, BACKGROUND_FIRST, BACKGROUND_LAST } Background;

typedef struct {
    Field classes;    /* with any background; or the one score of a row that names its class */
    Field objectness; /* multiplies them */
    ScoreScale scale, objectness_scale;
    Background background;
} ScoreFields;

static inline size_t score_classes(const ScoreFields *scores)
{
    return scores->classes.count - (scores->background != BACKGROUND_NONE);
}

/* The score from which users take an object. Classes that vie with a background come out surer. */
static inline float score_threshold(const ScoreFields *scores)
{
    return scores->background == BACKGROUND_NONE ? 0.25F : 0.5F;
}

/* An object this far below the threshold is still kept track of, since it may cross. */
#define THRESHOLD_MARGIN 0.15F

/* The scores of one row, without the background. */
typedef struct {
    const float *values;
    size_t stride, count;
    ScoreScale scale;
    float shift, factor;
} RowScores;

/* `outputs` are all the model's, in the fields' forms. */
RowScores row_scores(const ScoreFields *scores, const OutputRows *outputs, size_t row);
size_t row_top_class(const RowScores *scores);

static inline float as_probability(float value, ScoreScale scale)
{
    return scale == SCORES_AS_THEY_ARE  ? value
           : scale == SCORES_BY_SIGMOID ? 1 / (1 + expf(-value))
                                        : expf(value);
}

static inline float row_score(const RowScores *scores, size_t class_index)
{
    float value = scores->values[class_index * scores->stride];
    return scores->factor * as_probability(value - scores->shift, scores->scale);
}

#endif
