/* Laying out sentences for a terminal. */
#ifndef REPORT_PROSE_H
#define REPORT_PROSE_H

#include "base/text.h"

/*
 * Appends whole lines that begin with `indent`; a blank line parts paragraphs. A quotation is not
 * broken, so that it can be copied and searched for.
 */
void text_append_wrapped(Text *text, const char *prose, const char *indent, size_t width);

/* Appends a line for each row, with the columns that tabs part in line with each other. */
void text_append_columns(Text *text, const char *const *rows, size_t count, const char *indent);

#endif
