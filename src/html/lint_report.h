/* onnx-lint's report. It needs neither the runtime nor the image codecs. */
#ifndef HTML_LINT_REPORT_H
#define HTML_LINT_REPORT_H

#include "html/page.h"
#include "lint/lint.h"

/* Zeroed to begin with. Add the models one by one; each may be freed once it is added. */
typedef struct {
    Page page;
    size_t models, unreadable;
    size_t counts[SEVERITY_COUNT];
    const char *first_path;
    const char *gravest; /* the words of the gravest finding */
} LintReport;

Status lint_report_add(LintReport *report, const LintResult *result, const Facts *facts,
                       Error *error);
void lint_report_add_unreadable(LintReport *report, const char *path, const Error *cause);

Status lint_report_write(LintReport *report, const char *path, Error *error);
void lint_report_free(LintReport *report);

#endif
