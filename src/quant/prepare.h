/* The rewrites that come before quantizing. They are the same for every target. */
#ifndef QUANT_PREPARE_H
#define QUANT_PREPARE_H

#include "passes/pass.h"

/* onnx-prune's repairs, an opset that has per-channel scales, and float32 inside. */
Status model_prepare(Model *model, ChangeLog *log, Error *error);

/* Turns float16 into float32, with Casts that keep the model's inputs and outputs as they are. */
extern const Pass widen_pass;

#endif
