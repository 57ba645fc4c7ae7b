/* The forms other than QDQ. Both rewrite a sorted model in place, subgraphs too. */
#ifndef QUANT_FORMS_FORMS_H
#define QUANT_FORMS_FORMS_H

#include "ir/model.h"
#include "target/targets.h"

/*
 * Turns a finished QDQ model into QOperator form: each node between DQs and a Q becomes its integer
 * kernel, and data is moved as integers. What has no kernel, such as a Conv with a float output,
 * keeps its DQs. Refuses, with the reason, a model in which no weighted node can be lowered.
 */
Status lower_to_qoperator(Model *model, Error *error);

typedef struct {
    const Target *target;
    bool per_tensor;
    const bool *chosen; /* by node id: which to quantize */
} DynamicOptions;

/*
 * Stores the weights of a float model's Conv, Gemm and MatMul as int8, and has each find its
 * input's range at run time. Needs opset 11 or later. A model with no such layer, or a target that
 * rejects the form, is refused with the reason.
 */
Status quantize_dynamically(Model *model, const DynamicOptions *options, Error *error);

#endif
