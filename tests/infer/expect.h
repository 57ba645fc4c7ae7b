/* What the tests of inference share. All that these return lasts until the end of the test. */
#ifndef TESTS_INFER_EXPECT_H
#define TESTS_INFER_EXPECT_H

#include "infer/notes.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

/* The facts of a sketch, put into words. */
typedef struct {
    const char *y;          /* "int64[2] = batch,3": the value named y, with any elements */
    const char *conflicts;  /* a line each: "node: message", and then the two paths */
    const char *conditions; /* a line each */
    const char *claims;     /* "stale a; negative b; " */
    const char *losses;     /* "node 2 unknown; " */
} Inferred;

/* Symbols are shown without their numbers: "count" and "unknown". */
Inferred infer_sketch(const char *source);

/* A sketch, and what is inferred for its value y. It has no conflict. */
typedef struct {
    const char *source, *y;
} Example;

void assert_example(const Example *example);

#endif
