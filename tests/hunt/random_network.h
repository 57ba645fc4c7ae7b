/* Random networks, rich in the neighbours that a runtime's optimizer fuses. */
#ifndef TESTS_HUNT_RANDOM_NETWORK_H
#define TESTS_HUNT_RANDOM_NETWORK_H

#include "base/macros.h"

/* As a sketch, in the test's arena. It begins with two convolutions, so it can be quantized. */
const char *random_network(uint64_t seed);

#endif
