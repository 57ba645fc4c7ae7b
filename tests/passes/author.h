/* Writing a random sketch, one step after another. */
#ifndef TESTS_PASSES_AUTHOR_H
#define TESTS_PASSES_AUTHOR_H

#include "base/random.h"
#include "tests/support/test.h"

enum { MOST_AXES = 4, MOST_ELEMENTS = 256 };

/* The batch comes before these sizes. */
typedef struct {
    const char *name;
    int rank;
    int dims[MOST_AXES];
} Activation;

typedef struct {
    Random random;
    Text text;
    int names;
} Author;

/* Appends nodes that read `x`, and makes it their result. It may also do nothing. */
typedef void AuthorStep(Author *author, Activation *x);

int pick(Author *author, int low, int high);

#define CHOOSE(author, ...)                                                                        \
    ((const char *[]){                                                                             \
        __VA_ARGS__})[pick((author), 0, COUNT_OF(((const char *[]){__VA_ARGS__})) - 1)]
#define FORMAT(...) arena_printf(&test_arena, __VA_ARGS__)

/* Each appends a statement, and returns the name of its value. */
const char *node(Author *author, const char *call);
const char *constant(Author *author, const char *contents);
const char *integer(Author *author, int number);

const char *joined(const int *numbers, int count, const char *separator);
int count_of(const Activation *x);

#endif
