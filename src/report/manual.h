/* The documentation that each rule carries, in its three forms. */
#ifndef REPORT_MANUAL_H
#define REPORT_MANUAL_H

#include "lint/lint.h"

void text_append_rule_list(Text *text);
void text_append_rule_explanation(Text *text, const Rule *rule);
/* onnx-lint-rules(7), in roff. */
void text_append_rules_man_page(Text *text);

#endif
