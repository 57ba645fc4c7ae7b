/* All that onnx-prune does to a model: the changes of its interface, around the safe passes. */
#ifndef PASSES_PIPELINE_H
#define PASSES_PIPELINE_H

#include "passes/device/batch.h"
#include "passes/device/pixel_input.h"
#include "passes/prepare/sizes.h"
#include "passes/prune.h"

/* Zeroed, these ask for what plain onnx-prune does. */
typedef struct {
    SizeOptions sizes;
    StringList from, to; /* see model_cut_by_names */
    ImageInputs pixel_inputs;
    int64_t batch; /* 0 leaves it; see also DYNAMIC_BATCH */
    bool splits_decoder;
    PruneOptions prune; /* a lower opset and a shield are for the body alone */
    bool keeps_reference;
    /* The path of the model that a list of exclusions is to name; NULL for no list. */
    const char *exclusions_for;
} PipelineOptions;

typedef struct {
    ChangeLog log;
    /* What the result must equal: the model with its sizes and its cut, made loadable. Or NULL. */
    Model *reference;
    int64_t traced_batch; /* the reference's, where the result has another; or 0 */
    Model *decoder;
    Text exclusions;
} PipelineResult;

/* After a failure the model may be half rewritten: only free it. Free `result` in any case. */
Status pipeline_run(PipelineResult *result, Model *model, const PipelineOptions *options,
                    Error *error);
void pipeline_result_free(PipelineResult *result);

#endif
