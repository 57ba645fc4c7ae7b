/* The forms other than QDQ. Both rewrite a sorted model in place, subgraphs too. */
#ifndef QUANT_FORMS_FORMS_H
#define QUANT_FORMS_FORMS_H

#include "analysis/float_plan.h"
#include "analysis/targets.h"

/*
 * Turns a finished QDQ model into QOperator form: each node between DQs and a Q becomes its integer
 * kernel, and data is moved as integers. What has no kernel, such as a Conv with a float output,
 * keeps its DQs. Refuses, with the reason, a model in which no weighted node can be lowered.
 */
Status lower_to_qoperator(Model *model, Error *error);

typedef struct {
    const Target *target;
    bool per_tensor;
    /* By node id, for the nodes that exist now: which to quantize. NULL leaves that to the plan. */
    const bool *chosen;
} DynamicOptions;

/*
 * Stores the weights of a float model's Conv, Gemm and MatMul as int8, and has each find its
 * input's range at run time. Needs opset 11 or later. `*layers` counts the nodes quantized; a model
 * with none, or a target that rejects the form, is refused with the reason.
 */
Status quantize_dynamically(size_t *layers, Model *model, const DynamicOptions *options,
                            Error *error);

#endif
