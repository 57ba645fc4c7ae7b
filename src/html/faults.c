#include "html/faults.h"

#include "html/findings.h"

Status page_add_faults(Page *page, const Model *model, const char *heading, const char *preface,
                       Error *error)
{
    Facts *facts = NULL;
    LintResult lint = {0};
    Status status = facts_infer(&facts, model, error);
    if (status == STATUS_OK)
        status = lint_model(&lint, model, facts, NULL, error);
    size_t count = lint.counts[SEVERITY_ERROR] + lint.counts[SEVERITY_WARNING];
    if (status == STATUS_OK && count > 0) {
        page_add(page, "<section>\n<h2>{}</h2>\n", heading);
        if (preface)
            page_add(page, "<p>{}</p>\n", preface);
        status = page_add_findings(page, &lint, facts, count, !preface, error);
        page_add(page, "</section>\n");
    }
    lint_result_free(&lint);
    facts_free(facts);
    return status;
}
