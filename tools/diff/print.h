/* The result of onnx-diff, for people and for programs. */
#ifndef TOOLS_DIFF_PRINT_H
#define TOOLS_DIFF_PRINT_H

#include "compare/diff.h"

void text_append_diff(Text *text, const Diff *diff);
Status text_append_diff_json(Text *text, const Diff *diff, const Dataset *dataset, Error *error);

#endif
