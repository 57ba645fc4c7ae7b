/*
 * How well a candidate does the job of a reference model, from 0 to 1 and without labels.
 *
 * The reference is run once and kept in a compact form; any number of candidates are then measured
 * against it, on all its samples or on some. No figure depends on threads or on the order of runs.
 */
#ifndef COMPARE_FIDELITY_H
#define COMPARE_FIDELITY_H

#include "compare/bench.h"
#include "compare/deviation.h"
#include "outputs/detection.h"

typedef enum {
    FIDELITY_TENSORS,    /* one minus the relative error of the worst part of any output */
    FIDELITY_CLASSIFIER, /* top-1 agreement */
    FIDELITY_DETECTOR,   /* mAP50-95 against the reference's confident detections */
} FidelityKind;

/* An output, or a slice of one whose parts differ in nature. */
typedef struct {
    const char *output; /* not yet printable */
    const char *part;   /* such as "boxes" or "4:84 of axis 1"; "" for a whole output */
    Deviation deviation;
} PartError;

typedef struct {
    const char *path;
    size_t sample, picture;
    DetectionList reference, candidate; /* the confident ones */
} PictureDetections;

typedef struct {
    FidelityKind kind;
    double value;
    /* Smooth, for ranking candidates: a mean squared error, so harms roughly add. 0 is none. */
    double loss;
    size_t samples;
    size_t evidence;    /* the detections, top-1 answers or elements that `value` rests on */
    const char *layout; /* such as "anchor-free detector, 80 classes"; "" for plain tensors */
    /* A detector whose reference has no confident detection. The kind is then FIDELITY_TENSORS. */
    bool detects_nothing;
    /* Printable. A warning that a part which mAP does not see, such as masks, is ruined; or NULL.
     */
    const char *blind_spot;
    VECTOR(PartError) parts; /* of a large output, from an even choice of its elements */
    size_t worst_part;
    VECTOR(PictureDetections) pictures; /* of a detector, in the order of the samples */
} Fidelity;

/* "tensors", "classifier", "detector"; and words such as "top-1 agreement". */
const char *fidelity_kind_name(FidelityKind kind);
const char *fidelity_kind_meaning(FidelityKind kind);

/* What fidelity a result must have, when the user names none. */
double default_bar(const Fidelity *fidelity);

typedef struct Reference Reference;

/* Runs the model on the bench's samples. The model may be edited or freed afterwards. */
Status reference_record(Reference **reference, const Bench *bench, const Model *model,
                        Error *error);
/* Accepts NULL. */
void reference_free(Reference *reference);

/* The bench's samples must be among the reference's. Outputs are paired by name, else by place. */
Status fidelity_measure(Fidelity *fidelity, Arena *arena, const Bench *bench,
                        const Reference *reference, const Model *candidate, Error *error);

#endif
