#include "html/lint_report.h"

#include "base/path.h"
#include "html/findings.h"

static void open_model(LintReport *report, const char *path)
{
    const char *name = page_name(&report->page, path_base(path));
    if (report->models++ == 0)
        report->first_path = name;
    page_add(&report->page, "<section>\n<h2>{}</h2>\n", name);
}

static void note_gravest(LintReport *report, const Finding *finding)
{
    for (int severity = (int)finding->severity; severity < SEVERITY_COUNT; severity++)
        if (report->counts[severity] > 0)
            return;
    report->gravest = page_format(&report->page, "%s. %s", finding->message,
                                  finding->consequence ? finding->consequence : "");
}

Status lint_report_add(LintReport *report, const LintResult *result, const Facts *facts,
                       Error *error)
{
    open_model(report, result->model->path);
    if (result->findings.count == 0)
        page_add(&report->page, "<p>No findings.</p>\n");
    else
        note_gravest(report, result->findings.items[0]);
    for (size_t i = 0; i < SEVERITY_COUNT; i++)
        report->counts[i] += result->counts[i];
    TRY(page_add_findings(&report->page, result, facts, result->findings.count, true, error));
    page_add(&report->page, "</section>\n");
    return STATUS_OK;
}

/* A message begins with the path of the model, or that of its side file, or both. */
static const char *without_path(const char *message, const char *path)
{
    while (*path && starts_with(message, path) && starts_with(message + strlen(path), ": "))
        message += strlen(path) + strlen(": ");
    return *message == '/' ? path_base(message) : message;
}

void lint_report_add_unreadable(LintReport *report, const char *path, const Error *cause)
{
    open_model(report, path);
    report->unreadable++;
    page_add(&report->page,
             "<p class='finding error'><span class='badge'>unreadable</span> {}</p>\n",
             without_path(cause->message, path));
    if (cause->hint[0])
        page_add(&report->page, "<p><b>What to do:</b> {}</p>\n", cause->hint);
    page_add(&report->page, "</section>\n");
}

static void append_count(Text *text, size_t count, const char *noun)
{
    if (count > 0)
        text_printf(text, "%s%zu %s%s", text->length > 0 ? ", " : "", count, noun, plural(count));
}

Status lint_report_write(LintReport *report, const char *path, Error *error)
{
    Page *page = &report->page;
    Text verdict = {0};
    append_count(&verdict, report->unreadable, "unreadable model");
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--)
        append_count(&verdict, report->counts[severity], severity_name((Severity)severity));
    if (verdict.length == 0)
        text_append(&verdict, "No findings");

    Headline headline = {
        .tool = "onnx-lint",
        .subject = report->models == 1 ? report->first_path
                                       : page_format(page, "%zu models", report->models),
        .verdict = text_finish(&verdict, &page->arena),
        .reason = "The rules found nothing that stands in the way of quantization.",
    };
    if (report->counts[SEVERITY_WARNING] > 0)
        headline.tone = TONE_DOUBTFUL;
    if (report->counts[SEVERITY_ERROR] > 0)
        headline.tone = TONE_BAD;
    if (headline.tone != TONE_GOOD)
        headline.reason = report->gravest;
    if (report->unreadable > 0) {
        headline.tone = TONE_BAD;
        headline.reason = "A model that cannot be read cannot be examined. The cause is below.";
    }
    return page_write(page, &headline, path, error);
}

void lint_report_free(LintReport *report)
{
    page_free(&report->page);
}
