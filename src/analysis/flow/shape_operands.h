/* Values whose contents decide a shape, so that rounding them changes it. */
#ifndef ANALYSIS_FLOW_SHAPE_OPERANDS_H
#define ANALYSIS_FLOW_SHAPE_OPERANDS_H

#include "infer/facts.h"

/*
 * By value id: the node whose output shape the value helps to decide, or NULL. The search goes back
 * from operands such as Resize's scales, also through Q/DQ, and stops at Shape and Size, at
 * weighted nodes and at nodes such as NonZero that select by content. NULL if the arena fails.
 */
const Node *const *shape_operands_find(Arena *arena, const Model *model);

#endif
