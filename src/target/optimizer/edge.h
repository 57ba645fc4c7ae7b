/* The tests behind the rows of ort_optimizer.c. */
#ifndef TARGET_OPTIMIZER_EDGE_H
#define TARGET_OPTIMIZER_EDGE_H

#include "analysis/flow/quantized.h"
#include "infer/facts.h"
#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/query.h"

enum { FIRST_SPATIAL = 2, LONGEST_CHAIN = 8 };

/* From a value's producer to one of its readers. */
typedef struct {
    const Facts *facts;
    const Value *value;
    const Node *producer, *reader;
    size_t index;    /* among the reader's inputs */
    bool is_private; /* nothing else reads the value */
} Edge;

/* Whether the optimizer drops the node, as one that changes nothing. Accepts NULL. */
bool ort_eliminates(const Facts *facts, const Node *node);

typedef bool EdgeTest(const Edge *edge);

/* pools.c */
EdgeTest pads_a_pool, pads_an_average;
/* transposes.c */
EdgeTest transposes_for_cubic_resize, transposes_an_output_for_gemm;
/* norms.c */
EdgeTest adds_before_odd_norm, normalizes_by_another_power, normalizes_with_one_scale;
EdgeTest normalizes_widened_halves, normalizes_stacked_product;
/* integers.c */
EdgeTest spreads_without_zero_point, spreads_int8, spreads_int32, adds_to_int8_product;
EdgeTest reads_scale_per_channel, writes_scale_per_channel;

#endif
