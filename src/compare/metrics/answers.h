/* The class that a user takes from each row of scores, or finds written in an output of labels. */
#ifndef COMPARE_METRICS_ANSWERS_H
#define COMPARE_METRICS_ANSWERS_H

#include "compare/metrics/seen_values.h"

enum { NO_CLASS = -1 };

typedef struct {
    int axis;        /* of the scores, from the end; 0 when the output holds labels */
    double tie;      /* a lead of the top score up to which the runner-up is as right */
    bool is_by_sign; /* with no axis: each element is a logit, whose class is 1 if it is above 0 */
} ClassAxis;

typedef struct {
    int32_t top;
    int32_t tied; /* the runner-up if it is that close; otherwise NO_CLASS */
} TopClass;

/* `scores` has its fields along the class axis. */
TopClass answer_at(const OutputRows *scores, ClassAxis classes, size_t row);

/* The claimed output of the candidate, or one without a tensor unless it has the expected shape. */
OutputRows comparable_output(const Claim *claim, const SamplePair *pair);

/* What most metrics make of a sample. */
typedef struct {
    size_t answers;
    double right;
} Agreement;

/* The `total` of a metric whose `compare` returns an Agreement. */
Total agreement_total(Arena *scratch, const Claim *claim, const Compared *samples, size_t count);

/* Counts move in steps, so the tensor error ranks the candidates between them. */
double counted_loss(const Claim *claim, const Compared *samples, size_t count, double value);

#endif
