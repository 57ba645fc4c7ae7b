/* One file for each format. */
#ifndef REPORT_FORMATS_H
#define REPORT_FORMATS_H

#include "report/report.h"

void text_report_add(Report *report, const char *path, const LintResult *result);

/* Starting a report twice does nothing. */
void json_report_start(Report *report);
void json_report_add(Report *report, const char *path, const LintResult *result);
void json_report_add_failure(Report *report, const char *path, const Error *failure);
/* The fields that say where a finding is and how it is fixed, which SARIF has as properties. */
void json_add_place(Json *json, json_t *object, const Finding *finding);
void json_add_fix(Json *json, json_t *object, const Finding *finding);

void sarif_report_start(Report *report);
void sarif_report_add(Report *report, const char *path, const LintResult *result);
void sarif_report_add_failure(Report *report, const char *path, const Error *failure);

#endif
