/* The rewrites that come before quantizing. They are the same for every target. */
#ifndef PASSES_PREPARE_PREPARE_H
#define PASSES_PREPARE_PREPARE_H

#include "ir/opsets.h"
#include "passes/pass.h"

/* onnx-prune's repairs, that opset if the model can be converted, and float32 inside. */
Status model_prepare(Model *model, ChangeLog *log, Error *error);

/* An operator of another runtime. TensorRT's plugins often stand in ONNX's own domain. */
bool node_is_plugin(const Node *node);

/* Turns float16 into float32, with Casts that keep the types of inputs, outputs and plugins. */
extern const Pass widen_pass;
extern const Pass resize_axes_pass;
extern const Pass activations_pass;
extern const Pass einsum_pass;

#endif
