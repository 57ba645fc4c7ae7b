/* The result of onnx-diff, for people and for programs. */
#ifndef TOOLS_DIFF_PRINT_H
#define TOOLS_DIFF_PRINT_H

#include "compare/diff.h"

/* `bar` is the least fidelity that passes, or 0 for none. */
void text_append_diff(Text *text, const Diff *diff, double bar);
Status text_append_diff_json(Text *text, const Diff *diff, const Dataset *dataset, double bar,
                             Error *error);

#endif
