#include "report/manual.h"

#include "report/prose.h"

enum { LINE_WIDTH = 80 };

void text_append_rule_list(Text *text)
{
    int width = 0;
    for (size_t i = 0; rule_at(i); i++)
        width = MAX(width, (int)strlen(rule_at(i)->name));
    for (size_t i = 0; rule_at(i); i++)
        text_printf(text, "%-*s  %-7s  %s\n", width, rule_at(i)->name,
                    severity_name(rule_at(i)->severity), rule_at(i)->summary);
}

static void append_sections(Text *text, const Rule *rule,
                            void (*append)(Text *text, const char *title, const char *prose))
{
    append(text, "What it finds", rule->detects);
    append(text, "Why it matters", rule->harm);
    append(text, "What to do", rule->remedy);
}

static void append_plain_section(Text *text, const char *title, const char *prose)
{
    text_printf(text, "\n%s\n", title);
    text_append_wrapped(text, prose, "   ", LINE_WIDTH);
}

void text_append_rule_explanation(Text *text, const Rule *rule)
{
    text_printf(text, "%s (%s): %s\n", rule->name, severity_name(rule->severity), rule->summary);
    append_sections(text, rule, append_plain_section);
}

/* A line for each sentence, behind a zero-width escape so that none is taken for a request. */
static void append_roff(Text *text, const char *prose)
{
    text_append(text, "\\&");
    for (const char *at = prose; *at; at++) {
        if (*at == '\n') {
            at += strspn(at, "\n") - 1;
            text_append(text, "\n.Pp\n\\&");
        } else if (*at == ' ' && at > prose && at[-1] == '.') {
            text_append(text, "\n\\&");
        } else if (*at == '-') {
            text_append(text, "\\-");
        } else if (*at == '\\') {
            text_append(text, "\\e");
        } else {
            text_append_bytes(text, at, 1);
        }
    }
    text_append(text, "\n");
}

static void append_roff_section(Text *text, const char *title, const char *prose)
{
    text_printf(text, ".It Em %s\n", title);
    append_roff(text, prose);
}

void text_append_rules_man_page(Text *text)
{
    text_append(text, ".Dd December 30, 2026\n"
                      ".Dt ONNX-LINT-RULES 7\n"
                      ".Os " PACKAGE_NAME "\n"
                      ".Sh NAME\n"
                      ".Nm onnx-lint-rules\n"
                      ".Nd what onnx-lint looks for, and why\n"
                      ".Sh DESCRIPTION\n"
                      "Each rule is given with the highest severity that its findings have.\n"
                      ".Ic onnx-lint --explain\n"
                      "prints the same text for one rule.\n"
                      ".Sh RULES\n");
    for (size_t i = 0; rule_at(i); i++) {
        const Rule *rule = rule_at(i);
        text_printf(text, ".Ss %s (%s)\n", rule->name, severity_name(rule->severity));
        append_roff(text, rule->summary);
        text_append(text, ".Bl -tag -width Ds\n");
        append_sections(text, rule, append_roff_section);
        text_append(text, ".El\n");
    }
    text_append(text, ".Sh SEE ALSO\n"
                      ".Xr onnx-lint 1 ,\n"
                      ".Xr onnx-prune 1 ,\n"
                      ".Xr onnx-quant 1\n");
}
