/* Saying a symbolic shape in the numbers that Reshape understands. */
#ifndef PASSES_SIMPLIFY_RESHAPE_TARGET_H
#define PASSES_SIMPLIFY_RESHAPE_TARGET_H

#include "infer/facts.h"

/* Reshape, Flatten, Squeeze or Unsqueeze. Accepts NULL. */
bool node_only_reshapes(const Node *node);
/* Whether it is a Reshape whose target says every size itself, and copies none from its input. */
bool reshape_stands_alone(const Facts *facts, const Node *node);

/* Whether `last` would still refuse each count of elements that `first` refuses before it. */
bool reshape_can_skip(const Facts *facts, const Node *first, const Node *last);

/*
 * A target that turns the shape of `from` into that of `to`, with 0 for a size that stays and -1
 * for one that follows from the others. `target` has room for MAX_RANK.
 *
 * A -1 accepts any size, where the node may have demanded one. It is therefore used only if the
 * counts of elements are provably equal, or at `open_axis`, where the node had one already.
 */
bool reshape_target_find(int64_t *target, const Fact *from, const Fact *to, size_t open_axis);

/* Where a Reshape's target has -1; MAX_RANK for none, and for any other node. */
size_t reshape_open_axis(const Facts *facts, const Node *node);

#endif
