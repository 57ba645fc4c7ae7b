/* A tensor's type and range. It holds no pointers, so it can pass between processes. */
#ifndef DEBUG_TENSOR_SUMMARY_H
#define DEBUG_TENSOR_SUMMARY_H

#include "ir/tensor.h"

/* A zeroed one has seen nothing. */
typedef struct {
    size_t sightings;
    ElementType type;
    bool shape_varies;
    size_t elements, nans, positive_infinities, negative_infinities;
    double low, high; /* of the finite elements, if there are any */
    size_t rank;
    int64_t dims[MAX_RANK]; /* when first seen */
} TensorSummary;

/* Accepts NULL, which is no sighting. */
TensorSummary tensor_summarize(const Tensor *tensor);
void summary_add(TensorSummary *total, const TensorSummary *part);

static inline size_t summary_non_finite(const TensorSummary *summary)
{
    return summary->nans + summary->positive_infinities + summary->negative_infinities;
}

/* From good to bad. */
typedef enum { ALL_FINITE, SOME_INFINITE, SOME_NAN } Finiteness;

static inline Finiteness summary_finiteness(const TensorSummary *summary)
{
    if (summary->nans > 0)
        return SOME_NAN;
    return summary_non_finite(summary) > 0 ? SOME_INFINITE : ALL_FINITE;
}

static inline bool summary_has_range(const TensorSummary *summary)
{
    return element_is_numeric(summary->type) && summary->elements > summary_non_finite(summary);
}

/* "-0.278 to 5.1, with 12 NaN and 3 inf". */
void text_append_range(Text *text, const TensorSummary *summary);

#endif
