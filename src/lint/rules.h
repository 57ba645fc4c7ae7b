/* Every rule, each defined in the file of its name under lint/rules. */
#ifndef LINT_RULES_H
#define LINT_RULES_H

#include "lint/lint.h"

/* The specification */

/* Quantizing a float model */

/* A model that is already quantized */

/* Targets */

#endif
