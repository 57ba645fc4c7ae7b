/*
 * With x stored as fx, f SiLU(x) is fx Sigmoid(x): only the Sigmoid, the gate, needs x as it was.
 * One more integer node undoes the factors for it.
 */
#ifndef QUANT_PLAN_GATE_H
#define QUANT_PLAN_GATE_H

#include "quant/plan/recipe.h"

/* As a Mul, that node has a byte for each channel, so each factor is this over a byte. */
enum { GATE_LEVELS = 255 };

/*
 * Whether it is a depthwise Conv of one tap, not a Mul. On x86 the Conv has wider vectors, runs on
 * all threads, and needs no fixed sizes to be fast.
 */
bool gate_is_conv(const Recipe *recipe, const Value *value, size_t channels);

/*
 * How often a Mul's constant is repeated along the last axis of `value`. The integer Mul works
 * channels-last, and is slow when it starts anew at every position.
 */
int64_t gate_repeats(const Recipe *recipe, const Value *value, size_t channels);

/* Its time for one element, where a Mul's in long runs is 1. */
double gate_cost(const Recipe *recipe, const Value *value, size_t channels);

#endif
