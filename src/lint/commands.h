/* The command lines that findings suggest. Rules reach them through lint/rule.h. */
#ifndef LINT_COMMANDS_H
#define LINT_COMMANDS_H

#include "lint/lint.h"

/* Quotes the model's path, and names the outputs after it. */
void commands_prepare(Lint *lint);

#endif
