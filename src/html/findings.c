#include "html/findings.h"

#include "html/figure.h"

/* Of one rule. The table lists the rest. */
enum { MOST_EXPLAINED = 12 };

static void add_details(Page *page, const StringList *details)
{
    if (details->count == 0)
        return;
    page_add(page, "<table class='evidence'>\n");
    for (size_t i = 0; i < details->count; i++) {
        page_add(page, "<tr>");
        for (const char *cell = details->items[i]; *cell;) {
            size_t length = strcspn(cell, "\t");
            page_add(page, "<td>{}</td>", arena_strndup(&page->arena, cell, length));
            cell += length + (cell[length] == '\t');
        }
        page_add(page, "</tr>\n");
    }
    page_add(page, "</table>\n");
}

static void add_remedy(Page *page, const Finding *finding)
{
    if (finding->help)
        page_add(page, "<p><b>What to do:</b> {}</p>\n", finding->help);
    else if (finding->fix)
        page_add(page, "<p><b>What to do:</b> {}.</p>\n", finding->fix->description);
    else
        page_add(page, "<p><b>What to do:</b> see <code>onnx-lint --explain {}</code>.</p>\n",
                 finding->rule->name);
    for (size_t i = 0; i < finding->local_commands.count; i++)
        page_add(page, "<pre class='command'><code>{}</code></pre>\n",
                 finding->local_commands.items[i]);
}

static void add_heading(Page *page, const Finding *finding)
{
    page_add(page, "<span class='badge'>{}</span> <b class='rule'>{}</b> {}",
             severity_name(finding->severity), finding->rule->name, finding->message);
}

static Status add_finding(Page *page, const LintResult *lint, const Facts *facts,
                          const Finding *finding, bool is_open, Error *error)
{
    page_add(page, "<details class='finding {}'{}>\n<summary>", severity_name(finding->severity),
             is_open ? " open" : "");
    add_heading(page, finding);
    page_add(page, "</summary>\n");
    add_details(page,
                finding->local_details.count > 0 ? &finding->local_details : &finding->details);
    if (finding->consequence)
        page_add(page, "<p>{}</p>\n", finding->consequence);
    add_remedy(page, finding);
    TRY(page_add_diagram(page, lint->model, facts, finding, error));
    page_add(page, "</details>\n");
    return STATUS_OK;
}

/* The first finding of a rule is open, and its repeats are folded away. */
static Status add_rule(Page *page, const LintResult *lint, const Facts *facts,
                       Finding *const *findings, size_t count, bool opens, Error *error)
{
    TRY(add_finding(page, lint, facts, findings[0], opens, error));
    if (count == 1)
        return STATUS_OK;
    page_add(page, "<details class='repeats'>\n<summary>{} more of {}</summary>\n",
             page_format(page, "%zu", count - 1), findings[0]->rule->name);
    for (size_t i = 1; i < MIN(count, MOST_EXPLAINED); i++)
        TRY(add_finding(page, lint, facts, findings[i], false, error));
    if (count > MOST_EXPLAINED)
        page_add(page, "<p class='aside'>The table lists the other {}.</p>\n",
                 page_format(page, "%zu", count - MOST_EXPLAINED));
    page_add(page, "</details>\n");
    return STATUS_OK;
}

static void add_table(Page *page, const LintResult *lint, size_t count)
{
    page_open_table(page, "All findings", "Severity|Rule|Finding|Repair");
    for (size_t i = 0; i < MIN(count, MOST_TABLE_ROWS); i++) {
        const Finding *finding = lint->findings.items[i];
        const Fix *fix = finding->fix;
        page_add(page,
                 "<tr><td data-value='{}'>{}</td><td class='rule'>{}</td><td class='prose'>{}</td>",
                 page_format(page, "%d", SEVERITY_ERROR - finding->severity),
                 severity_name(finding->severity), finding->rule->name, finding->message);
        page_add(page, "<td>{}</td></tr>\n", fix ? fix->description : "");
    }
    page_close_table(page, count);
}

Status page_add_findings(Page *page, const LintResult *lint, const Facts *facts, size_t count,
                         bool opens, Error *error)
{
    Finding *const *findings = lint->findings.items;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && findings[end]->rule == findings[start]->rule)
            end++;
        bool is_grave = start == 0 || findings[start]->severity > SEVERITY_NOTE;
        TRY(add_rule(page, lint, facts, findings + start, end - start, opens && is_grave, error));
    }
    if (count > 1)
        add_table(page, lint, count);
    return STATUS_OK;
}
