#ifndef TOOLS_CLI_BUS_ERROR_H
#define TOOLS_CLI_BUS_ERROR_H

#include "tools/cli/options.h"

/* A mapped file that shrinks then ends the tool with a complaint and exit 2, not with SIGBUS. */
void bus_error_catch(const Command *command);

#endif
