/* The quantizer on made-up statistics, since a runtime would crash on such models first. */
#ifndef TESTS_FUZZ_QUANTIZE_H
#define TESTS_FUZZ_QUANTIZE_H

#include "ir/model.h"

/* The seed chooses the form, the target and the statistics. NULL if the model is refused. */
Model *quantize_blindly(const Model *model, uint64_t seed);

#endif
