/* Quantizing a small model on noise, and asking about the result. */
#ifndef TESTS_QUANT_RUN_H
#define TESTS_QUANT_RUN_H

#include "quant/quant.h"
#include "tests/support/test.h"

/* Of the last run, until the next one or tear_down. */
extern Runtime *runtime;
extern Dataset *dataset;
extern QuantResult result;

void tear_down(void);

/* The output is called y. Returns the float model. */
const Model *quantized(const char *statements, QuantOptions options);
QuantOptions for_target(const char *name);

double decibels(void);
/* Among those that a default session runs. */
size_t kernel_count(const char *op_type);
size_t node_count(const char *op_type);

#endif
