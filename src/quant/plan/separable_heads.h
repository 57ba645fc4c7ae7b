/*
 * A separable head is a chain of Convs, some of them depthwise, that ends in a last layer, as do
 * YOLO11's class branches. Integers gain little there, and their errors weigh much: a depthwise
 * layer has few terms to average them over, and nothing comes after.
 */
#ifndef QUANT_PLAN_SEPARABLE_HEADS_H
#define QUANT_PLAN_SEPARABLE_HEADS_H

#include "quant/plan/recipe.h"

/* Their static nodes, or none if together they would cost too much time in float. */
NodeList cheap_separable_heads(Arena *arena, const Recipe *recipe);

#endif
