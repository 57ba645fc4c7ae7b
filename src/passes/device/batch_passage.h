/* What the rules of batch_flow.c ask about one node, and how they answer. */
#ifndef PASSES_DEVICE_BATCH_PASSAGE_H
#define PASSES_DEVICE_BATCH_PASSAGE_H

#include "passes/device/batch_flow.h"

/* A node, and the place of the batch in its first input that has it. */
typedef struct {
    BatchFlow *flow;
    Node *node;
    size_t first;
    BatchPlace place;
    const Fact *input, *result;
} Passage;

/* Of one of the node's inputs. */
const Fact *passage_fact(const Passage *at, size_t index);
BatchPlace passage_place(const Passage *at, size_t index);
/* The node's `axis`, counted from the front; SIZE_MAX if it is out of range. */
size_t passage_axis(const Passage *at, int64_t fallback);

/* Whether that axis is another than the batch's. */
bool batch_avoids_axis(const Passage *at, int64_t fallback);
/* Whether no other input has the batch. */
bool batch_is_alone(const Passage *at);
bool batch_is_only_in_data(const Passage *at);

/* Whether that input has the batch at `axis`, as the first has it; it is repeated if need be. */
bool batch_joins(const Passage *at, size_t index, size_t axis);
/* The same where inputs are aligned at their last axes, and a size of 1 serves all. */
bool batch_broadcasts(const Passage *at, size_t index);

/* These place the batch in all outputs, and return true. */
bool batch_leaves_at(const Passage *at, size_t axis);
bool batch_stays(const Passage *at);

#endif
