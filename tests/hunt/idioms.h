/* The runs of nodes that a runtime's optimizer looks for, and their near misses. */
#ifndef TESTS_HUNT_IDIOMS_H
#define TESTS_HUNT_IDIOMS_H

#include "tests/passes/author.h"

/* One of them, on a batch of images. It keeps the shape. */
AuthorStep apply_idiom;

#endif
