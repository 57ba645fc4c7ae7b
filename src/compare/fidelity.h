/*
 * How well a candidate does the job of a reference model, from 0 to 1 and without labels. No figure
 * depends on threads or on the order of runs.
 */
#ifndef COMPARE_FIDELITY_H
#define COMPARE_FIDELITY_H

#include "compare/precision.h"
#include "compare/reference.h"

/* An output, or a slice of one whose parts differ in nature. */
typedef struct {
    const char *output; /* not yet printable */
    const char *part;   /* such as "boxes" or "4:84 of axis 1"; "" for a whole output */
    TensorError error;
} PartError;

typedef struct {
    const char *path;
    size_t sample, picture;
    DetectionList reference, candidate; /* the confident ones */
} PictureDetections;

/* Both models against the label files. */
typedef struct {
    size_t objects; /* with 0 there is no precision */
    Precision precision[SIDES];
    const char *obstacle; /* see LabelSet */
    StringList notes;
} LabelScores;

/* How one metric rates the outputs that it has claimed. */
typedef struct {
    const Metric *metric;
    StringList outputs; /* not yet printable */
    Total total;
} Score;

typedef struct {
    size_t sample;
    const char *name; /* not yet printable */
    double value;
} SampleScore;

/* What keeps the samples from being evidence, and what to do. Printable clauses; zeroed, nothing.
 */
typedef struct {
    const char *reason, *advice;
} Lack;

/* Zeroed, there is none. */
typedef struct {
    const char *output; /* not yet printable */
    size_t side;        /* REFERENCE or CANDIDATE */
    size_t sample;
    const char *origin; /* printable: the node where it begins; or NULL */
} NanSighting;

typedef struct {
    VECTOR(Score) scores; /* in the same order for every candidate of one reference */
    double value;         /* of the worst, as are these two */
    const Metric *metric;
    size_t evidence;
    double loss; /* of all together */
    size_t samples;
    const char *kind;   /* as in a Metric */
    const char *layout; /* such as "anchor-free detector, 80 classes"; "" for plain tensors */

    /* A quick setup leaves these out. */
    double low, high;              /* the 95% interval of the value */
    VECTOR(SampleScore) by_sample; /* of those that hold evidence, in their order */
    Lack lack;
    bool is_baseless; /* the lack is in the samples, so even a low value means nothing */
    bool is_on_noise;
    NanSighting nan;
    StringList notes; /* printable: how the models were run, where that is unusual */

    VECTOR(PartError) parts; /* of a large recorded output, from an even choice of its elements */
    VECTOR(PictureDetections) pictures; /* of a detector, in the order of the samples */
    double threshold;                   /* the score from which those list a detection */
    LabelScores labels;                 /* if the setup asks for them */
} Fidelity;

/* The setup's samples must be among the reference's. Outputs are paired by name, else by place. */
Status fidelity_measure(Fidelity *fidelity, Arena *arena, const RunSetup *setup,
                        const Reference *reference, const Model *candidate, Error *error);

#endif
