/* Raising the version of ONNX's own domain, without changing what any node means. */
#ifndef PASSES_CONVERT_OPSET_H
#define PASSES_CONVERT_OPSET_H

#include "passes/pass.h"

/* Converts to the context's opset, in subgraphs and functions too. If it refuses, it edits nothing.
 */
extern const Pass convert_opset_pass;

/* The first node that cannot be converted to `target`, or NULL. */
const Node *opset_obstacle(const Model *model, const Facts *facts, int64_t target);

#endif
