/* Tables of models on which a rule must fire, and near misses on which it must not. */
#ifndef TESTS_LINT_EXPECT_H
#define TESTS_LINT_EXPECT_H

#include "lint/lint.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

typedef enum {
    SILENT,
    FIRES,    /* with no safe fix */
    REPAIRED, /* with a safe fix, which onnx-prune is then seen to make */
} Outcome;

typedef struct {
    const char *rule;
    Outcome outcome;
    const char *words;  /* in the text report, unless it is silent */
    const char *source; /* see tests/support/sketch.h */
} Example;

/* Prunes the model if the outcome is REPAIRED. */
void assert_outcome(Model *model, const char *rule, Outcome outcome, const char *words);
void assert_example(const Example *example);

/* Defines a test case that tries each row of a table. */
#define TEST_EXAMPLES(table)                                                                       \
    START_TEST(try_##table)                                                                        \
    {                                                                                              \
        assert_example(&(table)[_i]);                                                              \
    }                                                                                              \
    END_TEST                                                                                       \
    TEST_CASE(table)                                                                               \
    {                                                                                              \
        tcase_add_loop_test(tcase, try_##table, 0, (int)COUNT_OF(table));                          \
    }

#endif
