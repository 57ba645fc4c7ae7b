/* What a Resize does besides picking among its input's values. */
#ifndef ANALYSIS_FLOW_RESAMPLING_H
#define ANALYSIS_FLOW_RESAMPLING_H

#include "ir/attribute.h"
#include "ir/query.h"

/* Where its region leaves the input, it fills in a constant. */
static inline bool resize_crops(const Node *node)
{
    return same_string(node_string(node, "coordinate_transformation_mode", ""),
                       "tf_crop_and_resize");
}

/* A Resize or an Upsample that interpolates or may fill. */
static inline bool node_resamples(const Node *node)
{
    return (node_is(node, "Resize") || node_is(node, "Upsample")) &&
           (!same_string(node_string(node, "mode", "nearest"), "nearest") || resize_crops(node));
}

#endif
