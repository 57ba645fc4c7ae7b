/*
 * A last layer whose channels the decode takes apart, as YOLOv5's takes each anchor's centre and
 * size from its scores. The narrow fields hold the most delicate numbers, and cost little in float.
 */
#ifndef QUANT_ORT_HEAD_SPLIT_H
#define QUANT_ORT_HEAD_SPLIT_H

#include "quant/plan/recipe.h"

enum { MOST_HEAD_FIELDS = 8 };

typedef struct {
    const Value *value;  /* as a Split or a Slice makes it */
    size_t first, width; /* among an anchor's channels */
    bool is_float;
    bool has_objectness; /* as its first channel, which is made in float */
} HeadField;

typedef struct {
    size_t anchors, width;
    bool has_anchor_axis;
    const Value *parted; /* the layer's result, after the Reshape that gives it that axis */
    const Value *whole;  /* what the fields are taken from; single nodes lead here from `parted` */
    size_t count;
    HeadField fields[MOST_HEAD_FIELDS];
} HeadSplit;

/* The one node that reads the value, or NULL. A Shape of the layer's own result does not count. */
const Node *head_step(const Value *value);

/* False unless the node is such a layer, and the options let it have a float field. */
bool head_split_find(HeadSplit *split, const Recipe *recipe, const Node *node);

/* The 1x1 Conv whose activation such a layer reads, and which is best left unrounded; or NULL. */
const Node *split_head_feeder(const Recipe *recipe, const Node *node);
bool feeds_split_head(const Recipe *recipe, const Node *node);

/* Of a layer's multiply-adds. */
double float_field_share(const Recipe *recipe, const Node *node);

#endif
