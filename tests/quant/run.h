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
/* Leaves the error in test_error. */
Status try_quantizing(const Model *model, QuantOptions options);
QuantOptions for_target(const char *name);
/* From statistics of the last run's samples, with each allocation failing in turn. */
void assert_quantizing_survives_faults(const Model *model, QuantOptions options);

double decibels(void);
/* Among those that a default session runs. */
size_t kernel_count(const char *op_type);
size_t node_count(const char *op_type);

/* The first output, for the same input x every time. */
const Tensor *run_on_noise(const Model *model);
void assert_near(const Tensor *expected, const Tensor *actual, double tolerance);

#endif
