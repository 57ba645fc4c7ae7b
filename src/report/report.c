#include "report/formats.h"

static void start(Report *report)
{
    if (report->format == REPORT_JSON)
        json_report_start(report);
    else if (report->format == REPORT_SARIF)
        sarif_report_start(report);
}

void report_add(Report *report, const char *path, const LintResult *result)
{
    start(report);
    if (report->format == REPORT_JSON)
        json_report_add(report, path, result);
    else if (report->format == REPORT_SARIF)
        sarif_report_add(report, path, result);
    else
        text_report_add(report, path, result);
}

void report_add_failure(Report *report, const char *path, const Error *failure)
{
    start(report);
    if (report->format == REPORT_JSON)
        json_report_add_failure(report, path, failure);
    else if (report->format == REPORT_SARIF)
        sarif_report_add_failure(report, path, failure);
}

Status report_finish(Report *report, Error *error)
{
    start(report);
    if (report->format == REPORT_TEXT)
        return text_status(&report->text, error);
    return json_finish(&report->text, &report->json, error);
}
