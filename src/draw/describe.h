/* The words and the kinds that a diagram gives to tensors and nodes. Strings go in the arena. */
#ifndef DRAW_DESCRIBE_H
#define DRAW_DESCRIBE_H

#include "analysis/flow/quantized.h"
#include "draw/diagram.h"
#include "infer/facts.h"

/* "float32[batch,3,height,width]" */
const char *describe_type(Arena *arena, const Facts *facts, const Value *value);
/* The type, and the elements if they are few: "float32[4] = 1, 1, 2, 2". */
const char *describe_constant(Arena *arena, const Facts *facts, const Value *value);
/* "step 0.025, -0.28 to 6.1", or for a scale a channel, "32 steps, 0.001 to 0.02". */
const char *describe_encoding(Arena *arena, Encoding encoding);
/* What the operator calls that input, such as "scales". */
const char *describe_role(Arena *arena, const Node *node, size_t index);

/* The few attributes that help to follow shapes and ranges: "axis 1", or "". */
const char *describe_attributes(Arena *arena, const Node *node);

ArrowKind arrow_kind_of(const Fact *fact);
CardKind card_kind_of(const Facts *facts, const Node *node);

#endif
