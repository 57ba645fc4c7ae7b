/* Random models, rich in the patterns that the passes look for and in their near misses. */
#ifndef TESTS_PASSES_RANDOM_GRAPH_H
#define TESTS_PASSES_RANDOM_GRAPH_H

#include "tests/passes/author.h"

/* As a sketch, in the test's arena. The first size of its input varies. */
const char *random_graph(uint64_t seed);
/* One of the steps that it is made of. */
AuthorStep apply_any_step;

#endif
