/* Operators that ONNX has withdrawn, and that old exporters still write. */
#ifndef PASSES_REPAIR_WITHDRAWN_H
#define PASSES_REPAIR_WITHDRAWN_H

#include "passes/opset/steps.h"
#include "passes/pass.h"

extern const Pass withdrawn_operators_pass;

/* Whether that pass spells the node in operators of the model's opset. */
bool node_has_successor(const Node *node);

/* The same as a step past the last opset that has the experimental operators. */
StepRewrite experiment_to_successor;
StepObstacle experiment_without_successor;

#endif
