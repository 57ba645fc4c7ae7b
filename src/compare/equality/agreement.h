/* Whether two runs gave the same output, up to float rounding. */
#ifndef COMPARE_EQUALITY_AGREEMENT_H
#define COMPARE_EQUALITY_AGREEMENT_H

#include "analysis/values/rounding.h"
#include "outputs/layout.h"

/* One for each output, from the types in which the model computes and the bounds that it proves. */
Status model_rounding(const RoundingLimit **rounding, Arena *arena, const Model *model,
                      Error *error);

/*
 * Appends a printable reason and returns false unless type and shape are the same, integers equal,
 * and floats equal up to the rounding. `largest` rises to the largest difference.
 */
bool tensors_agree(Text *reason, double *largest, const Tensor *expected, const Tensor *actual,
                   RoundingLimit rounding);

/* The same for each part of an output of one shape, held to that part's own size. */
bool parts_agree(Text *reason, double *largest, const Tensor *expected, const Tensor *actual,
                 RoundingLimit rounding, const Layout *layout, size_t output);

#endif
