/* What a model's ports and metadata say about its job. */
#ifndef OUTPUTS_EVIDENCE_H
#define OUTPUTS_EVIDENCE_H

#include "outputs/trace.h"

enum { IMAGE_RANK = 4, UNKNOWN_SIZE = -1 };

/* A port, with its inferred sizes or else its declared ones. */
typedef struct {
    size_t index;
    const Value *value;
    ElementType element;
    size_t rank;              /* 0 when not known */
    int64_t dims[IMAGE_RANK]; /* or UNKNOWN_SIZE */
} Outlet;

/* The metadata is read as Ultralytics writes it. */
typedef struct {
    Tracer *tracer;
    const char *task; /* may be "" */
    bool says_detector, says_selecting, says_stride;
    size_t classes; /* 0 when not known */
    bool sees_images;
    VECTOR(Outlet) outlets;
} Evidence;

/* Lives in the tracer's arena. */
Evidence evidence_gather(Tracer *tracer);

#endif
