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
} LabelScores;

typedef struct {
    const Metric *metric; /* that gave the value */
    double value, loss;   /* as in a Total */
    size_t samples;
    size_t evidence;
    const char *layout; /* such as "anchor-free detector, 80 classes"; "" for plain tensors */
    /* A detector whose reference has no confident detection. It is then compared as tensors. */
    bool detects_nothing;
    /* Printable. A warning that a part which mAP does not see, such as masks, is ruined; or NULL.
     */
    const char *blind_spot;
    VECTOR(PartError) parts; /* of a large recorded output, from an even choice of its elements */
    size_t worst_part;
    VECTOR(PictureDetections) pictures; /* of a detector, in the order of the samples */
    LabelScores labels;                 /* if the setup asks for them */
} Fidelity;

/* The setup's samples must be among the reference's. Outputs are paired by name, else by place. */
Status fidelity_measure(Fidelity *fidelity, Arena *arena, const RunSetup *setup,
                        const Reference *reference, const Model *candidate, Error *error);

#endif
