/* The time that static nodes take, on integers and in float, by the target's cost model. */
#ifndef QUANT_PLAN_REGION_TIME_H
#define QUANT_PLAN_REGION_TIME_H

#include "quant/plan/recipe.h"

/* Static nodes that hand integers to each other. Times are in nanoseconds. */
typedef struct {
    double float_time, integer_time;
    double layout_time; /* at its borders, which only a Conv needs */
    bool has_conv, is_forced;
} Region;

/* With the borders that it has with float nodes. */
void region_add_node(Region *region, const Recipe *recipe, const Node *node);
/* The border moves from the node's inputs to its outputs. */
void region_remove_first_node(Region *region, const Recipe *recipe, const Node *node);
/* The value is converted, one way or the other. */
void region_add_border(Region *region, const Recipe *recipe, const Value *value);

/* How much longer it takes on integers; negative for a gain. */
double region_time_lost(const Region *region);
/* Likewise for one static layer, against a float one with the borders that this would need. */
double layer_time_lost(const Recipe *recipe, const Node *node);

#endif
