/* The changes to operators from one opset to the next that need a node to be rewritten. */
#ifndef PASSES_OPSET_STEPS_H
#define PASSES_OPSET_STEPS_H

#include "infer/facts.h"
#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/query.h"

typedef struct {
    Node *node;
    const Facts *facts; /* of the model before any step; NULL in a function */
    int64_t source, target;
} Conversion;

/* Why the node cannot take the step, with the node as the subject; or NULL. */
typedef const char *StepObstacle(const Conversion *conversion);
/* Nodes that it adds must be valid at the target. */
typedef void StepRewrite(const Conversion *conversion);

typedef struct {
    int version; /* that brought the change */
    const char *op_type;
    StepRewrite *convert;   /* may be NULL */
    StepObstacle *obstacle; /* may be NULL; sees the node before any step */
} Step;

/* In order of version, and ended by a zeroed one. */
extern const Step opset_steps[];

/* Never NULL. */
const Fact *conversion_fact(const Conversion *conversion, size_t input);
/* An initializer, or in a function, which cannot have one, a Constant node. */
Value *conversion_constant(const Conversion *conversion, const char *role, const Tensor *tensor);

/* Where the tensors of new constants belong. */
static inline Arena *conversion_arena(const Conversion *conversion)
{
    return &conversion->node->graph->model->arena;
}

/* average.c */
StepRewrite average_pads_to_node;
StepObstacle average_border_changes;
/* From opset 19 on, gives the same result without count_include_pad. Returns why it cannot, or
 * NULL. */
const char *average_leave_overhang_out(const Conversion *conversion);

/* resize.c */
StepRewrite upsample_scales_to_input, upsample_to_resize, resize_state_defaults;
StepRewrite resize_drop_placeholders;
StepObstacle resize_lost_mode;

/* normalize.c */
StepRewrite softmax_along_one_axis, batch_norm_drop_spatial, batch_norm_drop_statistics;
StepRewrite group_norm_per_channel, mean_variance_list_axes;
StepObstacle batch_norm_per_element, batch_norm_training, group_norm_open_channels;
StepObstacle mean_variance_only_centres;

#endif
