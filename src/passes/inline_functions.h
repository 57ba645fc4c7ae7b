#ifndef PASSES_INLINE_FUNCTIONS_H
#define PASSES_INLINE_FUNCTIONS_H

#include "passes/pass.h"

/* A call that cannot be replaced stays, with a warning, and then so do all the functions. */
extern const Pass inline_functions_pass;

#endif
