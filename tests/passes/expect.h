/* Pruning a model with every safeguard, and tables of what must come of it. */
#ifndef TESTS_PASSES_EXPECT_H
#define TESTS_PASSES_EXPECT_H

#include "ir/attribute.h"
#include "ir/query.h"
#include "passes/prune.h"
#include "runtime/runtime.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

/*
 * Runs the IR checker after each pass, and requires a report of any change and a second run that
 * makes none. Returns the changes and the warnings, a line each. `options` may be NULL.
 */
const char *prune_checked(Model *model, const PruneOptions *options);

/* Up to the rounding of their type. */
void assert_same_tensor(const Tensor *expected, const Tensor *actual, const char *name,
                        const char *label);

/* On seeded noise. Sizes that vary are 3 the first time and 1 the second. */
void assert_same_outputs(Runtime *runtime, const Model *before, const Model *after,
                         const char *label);

typedef struct {
    const char *statements;
    const char *operators; /* that remain; NULL if all do */
} Example;

/* Prunes `preamble; statements; output y`, and also compares the outputs on ONNX Runtime. */
void assert_examples(const char *preamble, const Example *examples, size_t count);

#define EXAMPLES(...) (const Example[]){__VA_ARGS__}, COUNT_OF(((const Example[]){__VA_ARGS__}))

/* Such as "[0,-1]", for that constant input of the node that makes `name`. */
const char *constant_input(const Model *model, const char *name, size_t index);

#endif
