/*
 * A metric scores what a user reads from some outputs. It claims them, keeps what it needs of the
 * reference on each sample, compares the candidate with that, and totals the samples.
 *
 * Its functions run on several threads at once. They build in arenas, whose failure the caller
 * reports, so they only have to survive a NULL.
 */
#ifndef COMPARE_METRICS_METRICS_H
#define COMPARE_METRICS_METRICS_H

#include "compare/reference_outputs.h"
#include "compare/running/runner.h"
#include "compare/tensor_error.h"
#include "outputs/evidence.h"

/* Some outputs, and the metric that scores them. */
typedef struct {
    const Metric *metric;
    const Layout *layout;
    VECTOR(size_t) outputs;
    const char *description; /* such as "classifier, 10 classes"; may be NULL */
    const void *detail;      /* whatever the metric found out about them */
    bool needs_no_evidence;  /* they do not depend on the sample, so they may be empty */
} Claim;

typedef VECTOR(Claim *) ClaimList;

/* While the metrics claim outputs, in the table's order. */
typedef struct {
    Arena *arena;             /* outlives the evidence, and holds the claims */
    const Evidence *evidence; /* dataflow, metadata, and the reference's values on some samples */
    const Layout *layout;
    bool *is_claimed; /* for each output */
    bool *is_guessed; /* likewise: its claim may be wrong, so it is also compared as a tensor */
    bool is_forced;   /* by --metric: take whatever can be read this way */
    ClaimList claims;
} Claiming;

/* NULL if the arena fails, which claim_output accepts. */
Claim *claim_new(Claiming *claiming, const Metric *metric);
/* Several claims may share an output, as those of boxes and of their keypoints do. */
void claim_output(Claiming *claiming, Claim *claim, size_t output);

/* The outputs that hold them, each once. */
void claim_fields(Claiming *claiming, Claim *claim, const Field *fields, size_t count);

bool claim_has_output(const Claim *claim, size_t output);

/* One sample, run on both models. */
typedef struct {
    const ReferenceOutputs *expected;
    const Reading *actual;      /* the candidate's run, in the reference's layout */
    const DetectionList *found; /* its detections in each of the expected images */
    const TensorList *inputs;
    const Picture *pictures; /* as the reference was fed them */
    bool is_reframed; /* the candidate was fed another size, from which `found` was brought */
    const Reading *detector; /* what those were read from, which may have another layout */
    TensorError *parts;      /* for each of the layout's; filled in after the metrics */
    bool is_head_paired;     /* unless a metric paired the head's rows and did that itself */
    Arena *scratch;          /* lasts for the sample */
} SamplePair;

/* What came of comparing one sample. */
typedef struct {
    const void *result; /* of the metric's `compare` */
    const TensorError *parts;
} Compared;

typedef struct {
    double value; /* from 0 to 1 */
    /* Smooth, for ranking candidates: a mean squared error, so harms roughly add. 0 is none. */
    double loss;
    size_t evidence;   /* the objects, answers or elements that `value` rests on */
    const char *doubt; /* printable: a warning about the reference, or NULL */
} Total;

struct Metric {
    const char *name;
    const char *kind;    /* of the model: "detector", "classifier" or "tensors" */
    const char *meaning; /* completes "fidelity is ..." */
    /* With no evidence: completes "the original model ... on these samples". If it is NULL, the
     * message says what the output held. */
    const char *lack;
    bool is_fallback;   /* it takes what the others leave, whichever the user names */
    bool is_continuous; /* it measures an error, and counts no answers that could be luck */
    bool finds_objects; /* the other metrics of its kind score more of those, and go with it */
    void (*claim)(Claiming *claiming);
    /* These two may be NULL. What they return borrows nothing from a run. */
    const void *(*keep)(Arena *arena, const Claim *claim, const Reading *reference,
                        const ReferenceOutputs *outputs);
    const void *(*compare)(Arena *arena, const Claim *claim, const void *kept, SamplePair *pair);
    /* Of any choice of samples, in which one may come several times. */
    Total (*total)(Arena *scratch, const Claim *claim, const Compared *samples, size_t count);
};

/* Adds the tensor error of one of the layout's parts to a total, whose value begins at 1. */
void total_add_part(Total *sum, size_t part, const Compared *samples, size_t count);
/* The tensor error of the worst part of a claim's outputs, whatever its metric. */
Total total_of_parts(const Claim *claim, const Compared *samples, size_t count);

extern const Metric metric_boxes, metric_keypoints, metric_masks, metric_attributes,
    metric_selection, metric_further_head, metric_hits, metric_text, metric_peaks, metric_classes,
    metric_class_map, metric_embedding, metric_decisions, metric_tensor;

/* Those that a user may name. */
#define METRIC_WORDS "boxes|classes|class-map|text|peaks|embedding|tensor"

/* In the order in which they claim; NULL after the last. */
const Metric *metric_at(size_t index);
/* NULL if there is none. */
const Metric *metric_named(const char *name);

/*
 * Finds what a model's outputs mean and who scores them. `forced`, unless NULL, takes the place of
 * the other metrics. Borrows neither the model nor the runs.
 */
Status claims_find(ClaimList *claims, Layout *layout, Arena *arena, const Model *model,
                   ModelRunList runs, const Metric *forced, Error *error);
/* What kind of model they make, such as "anchor-free detector, 80 classes"; or "". */
const char *claims_describe(const ClaimList *claims);

#endif
