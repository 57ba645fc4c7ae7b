/* The findings of any number of models, in one format. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "base/json.h"
#include "lint/lint.h"

typedef enum { REPORT_TEXT, REPORT_JSON, REPORT_SARIF } ReportFormat;

/* Set the first two fields and zero the rest. Models may be freed as soon as they are added. */
typedef struct {
    ReportFormat format;
    bool has_colour;
    Text text; /* what is ready to print; the caller may take it at any time */

    Json json;
    json_t *entries;    /* the array that each model adds to */
    json_t *invocation; /* of SARIF */
} Report;

/* Running out of memory is remembered, and reported by report_finish. */
void report_add(Report *report, const char *path, const LintResult *result);
/* For a model that could not be read. The text format leaves that to the caller's stderr. */
void report_add_failure(Report *report, const char *path, const Error *failure);

/* Completes `text`, which is then all that is left to free. */
Status report_finish(Report *report, Error *error);

#endif
