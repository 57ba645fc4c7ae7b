/* Lint's findings on a page: each with its words, its commands and its diagram. */
#ifndef HTML_FINDINGS_H
#define HTML_FINDINGS_H

#include "html/page.h"
#include "lint/lint.h"

/* The first `count`, which are the gravest. With `opens`, the first of each rule starts open. */
Status page_add_findings(Page *page, const LintResult *lint, const Facts *facts, size_t count,
                         bool opens, Error *error);

#endif
