/* What a model's ports, metadata and values say about its job. */
#ifndef OUTPUTS_EVIDENCE_H
#define OUTPUTS_EVIDENCE_H

#include "outputs/run.h"
#include "outputs/trace.h"

enum { IMAGE_RANK = 4, UNKNOWN_SIZE = -1 };

/* A port, with its inferred sizes, or else its declared ones, or else those of all the runs. */
typedef struct {
    size_t index;
    const Value *value;
    ElementType element;
    size_t rank;              /* 0 when not known */
    int64_t dims[IMAGE_RANK]; /* or UNKNOWN_SIZE */
} Outlet;

/* `axis` counts from the end. The rank must be known, and at most IMAGE_RANK. */
static inline int64_t outlet_size(const Outlet *outlet, int axis)
{
    return outlet->dims[(int)outlet->rank + axis];
}

/* The metadata is read as Ultralytics writes it. */
typedef struct {
    Tracer *tracer;
    const char *task; /* may be "" */
    bool says_detector, says_selecting, says_stride;
    size_t classes; /* 0 when not known */
    bool sees_images;
    VECTOR(Outlet) outlets;
    ModelRunList runs; /* on a few of the samples; there may be none */
} Evidence;

/* Lives in the tracer's arena. */
Evidence evidence_gather(Tracer *tracer, ModelRunList runs);

/* Whether it does not depend on the sample. */
bool value_is_constant(const Evidence *evidence, const Value *value);

#endif
