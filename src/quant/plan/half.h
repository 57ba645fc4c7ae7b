/* Which nodes can compute in float16 without overflowing or losing what matters. */
#ifndef QUANT_PLAN_HALF_H
#define QUANT_PLAN_HALF_H

#include "quant/plan/recipe.h"

/* Why the node stays float32 whatever its ranges are. */
FloatReason half_rules_out(const PreparedModel *prepared, const Node *node);
/* Uses calibration's ranges where there are any, and otherwise what the graph proves. */
void half_place(Recipe *recipe, const NodePrecision *limits);

/* Whether that input or output takes the type in which the node computes. */
bool half_changes_input(const Facts *facts, const Node *node, size_t index);
bool half_changes_output(const Facts *facts, const Node *node, size_t index);

#endif
