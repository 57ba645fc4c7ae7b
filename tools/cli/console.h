/* What a tool shows: results on stdout, progress and complaints on stderr. */
#ifndef TOOLS_CLI_CONSOLE_H
#define TOOLS_CLI_CONSOLE_H

#include <stdio.h>

#include "base/progress.h"
#include "base/text.h"
#include "tools/cli/options.h"

typedef enum { EXIT_FINE, EXIT_FINDINGS, EXIT_TROUBLE } ExitCode;

/* Only on a terminal, and not under NO_COLOR. */
bool console_has_colour(FILE *stream);

/* Writes text that is already printable to stdout, and frees it. */
Status console_print(Text *text, Error *error);

/* These escape what they print. */
void console_warn(const Command *command, const char *format, ...) PRINTF_LIKE(2);
void console_complain(const Command *command, const Error *error);

/* A bar on a terminal, or lines for a program that asks for them; otherwise nothing. */
Progress console_progress(void);

/* What main returns: `code`, or EXIT_TROUBLE with a complaint if `status` or stdout failed. */
int command_finish(Command *command, Status status, const Error *error, ExitCode code);

#endif
