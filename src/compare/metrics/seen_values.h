/* What one output held on the previewed samples, for the metrics that claim outputs one by one. */
#ifndef COMPARE_METRICS_SEEN_VALUES_H
#define COMPARE_METRICS_SEEN_VALUES_H

#include "compare/metrics/metrics.h"

typedef struct {
    const Evidence *evidence;
    const Value *value;
    bool is_forced;          /* by --metric: any reading that the shape allows is right */
    VECTOR(OutputRows) runs; /* at least one; each has elements, and all have one rank */
    size_t rank;
    const int64_t *dims; /* of the first */
    bool is_float;
    double least, greatest, mean; /* of the finite elements */
} SeenValues;

/* False if the output never held a finite number. It lasts as long as the evidence. */
bool seen_gather(SeenValues *seen, const Evidence *evidence, size_t output);

typedef enum {
    FIT_NONE,
    FIT_LIKELY, /* the output is also compared as a tensor */
    FIT_SURE,
} Fit;

/* Unless it returns FIT_NONE, it has set the claim's detail and perhaps its description. */
typedef Fit OutputRecognizer(Claim *claim, Arena *arena, const SeenValues *seen);

/* One claim for each output that is still free and fits. */
void claim_each_output(Claiming *claiming, const Metric *metric, OutputRecognizer *recognize);

/* The only output of such a claim. */
static inline const OutputRows *claimed_output(const Claim *claim, const Reading *reading)
{
    return &reading->outputs[claim->outputs.items[0]];
}

/* The same elements, with their fields along `axis`, which counts from the end. */
OutputRows rows_along(const OutputRows *rows, int axis);

/* The axis of the values of [batch, values] or [batch, values, 1, 1]; otherwise 0. */
int seen_vector_axis(const SeenValues *seen);
static inline size_t seen_size(const SeenValues *seen, int axis)
{
    return (size_t)seen->dims[(int)seen->rank + axis];
}

/* The share of the elements that lie strictly between two bounds. */
double seen_share_between(const SeenValues *seen, double low, double high);

/* That of a probability of 0.9. */
#define DECIDED_LOGIT 2.2

/* Logits of labels that each hold or not: most lie far below 0, and several of a row above it. */
bool seen_has_many_labels(const SeenValues *seen);

/* The rows along one axis, read as scores of classes. The figures are means over the rows. */
typedef struct {
    bool is_distribution; /* each sums to 1, as it stands or after Exp */
    double confidence;    /* the top probability, if so */
    double lead;          /* of the top score over the row's mean */
    bool is_peaked;       /* that lead is more than noise would give */
    int64_t commonest;    /* top class */
    double commonest_share;
    double coherence; /* how often the next row has the same top class */
} ScoreProfile;

ScoreProfile seen_profile(const SeenValues *seen, int axis);

/* The node that computes it, behind those that only move, join or resize values. May be NULL. */
const Node *seen_maker(const SeenValues *seen);
bool seen_is_made_by(const SeenValues *seen, const char *op_type);
/* The learned layer whose bare output it is, or NULL. */
const Node *seen_last_layer(const SeenValues *seen);

#endif
