/* The one constant evaluator, shared by inference and folding. */
#ifndef INFER_EVALUATE_H
#define INFER_EVALUATE_H

#include "infer/facts.h"

/*
 * Computes a node's outputs in `arena`; one may borrow an input's payload. `inputs` has an entry
 * for each input and `outputs` for each output, NULL where omitted. `shapes` are the inferred
 * facts of the outputs.
 *
 * False when the operator, the types or the values are ones it cannot compute as a runtime would,
 * when a shape is not static, or when the arena fails.
 */
bool node_evaluate(const Tensor **outputs, Arena *arena, const Node *node,
                   const Tensor *const *inputs, const Fact *const *shapes);

/* What a Constant node holds, in whichever attribute; it may be sparse or damaged. Or NULL. */
const Tensor *constant_node_tensor(Arena *arena, const Node *node);

#endif
