/*
 * A last layer with few outputs, such as DETR's for boxes or a YOLO's for a few classes. No later
 * layer averages its errors away, and beside a large model it takes next to no room or time in
 * float.
 */
#ifndef QUANT_PLAN_NARROW_HEADS_H
#define QUANT_PLAN_NARROW_HEADS_H

#include "quant/plan/recipe.h"

bool is_cheap_narrow_head(const Recipe *recipe, const Node *node);

#endif
