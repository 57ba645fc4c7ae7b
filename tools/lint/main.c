#include <stddef.h>

#include "html/lint_report.h"
#include "io/io.h"
#include "report/manual.h"
#include "report/report.h"
#include "target/targets.h"
#include "tools/cli/console.h"
#include "tools/cli/outputs.h"

typedef struct {
    ReportFormat format;
    const char *page;
    LintOptions lint;
    const char *target;
    Severity fail_on;
    bool exit_zero;
    const char *explain;
    bool list_rules;
} Settings;

static const Option options[] = {
    {"format", 0, "text|json|sarif", option_choice, offsetof(Settings, format),
     "how to print the findings (default: text)"},
    {"report", 0, "FILE", option_output, offsetof(Settings, page),
     "also write an HTML page, with a diagram of each finding"},
    {"select", 0, "RULES", option_names, offsetof(Settings, lint.select),
     "use only these rules; separate them with commas, or repeat the option"},
    {"ignore", 0, "RULES", option_names, offsetof(Settings, lint.ignore), "leave out these rules"},
    {"target", 0, "TARGET", option_string, offsetof(Settings, target),
     "also say what this target rejects or runs in float: cpu, vnni, arm, openvino, tensorrt or "
     "qnn"},
    {"fail-on", 0, "note|warning|error", option_choice, offsetof(Settings, fail_on),
     "exit with 1 for a finding this grave or worse (default: warning)"},
    {"exit-zero", 0, NULL, option_flag, offsetof(Settings, exit_zero),
     "exit with 0 whatever is found; an unreadable model still gives 2"},
    {"explain", 0, "RULE", option_string, offsetof(Settings, explain),
     "describe one rule: what it finds, why it matters and what to do"},
    {"list-rules", 0, NULL, option_flag, offsetof(Settings, list_rules), "list the rules"},
    {0},
};

typedef struct {
    const Command *command;
    const Settings *settings;
    Report report;
    LintReport page;
    Outputs outputs;
    Error clash; /* of the page with a side file, which shows only once the model is read */
    ExitCode code;
} Run;

static Status print_manual(const Settings *settings, Error *error)
{
    Text text = {0};
    if (settings->list_rules) {
        text_append_rule_list(&text);
    } else {
        const Rule *rule;
        TRY(rule_find(&rule, settings->explain, error));
        text_append_rule_explanation(&text, rule);
    }
    return console_print(&text, error);
}

static Status take_findings(Run *run, const LintResult *result, const Facts *facts, Error *error)
{
    TRY(model_require_unchanged(result->model, error));
    if (run->settings->page)
        TRY(lint_report_add(&run->page, result, facts, error));
    report_add(&run->report, result->model->path, result);
    for (Severity severity = run->settings->fail_on; severity < SEVERITY_COUNT; severity++)
        if (result->counts[severity] > 0 && !run->settings->exit_zero)
            run->code = MAX(run->code, EXIT_FINDINGS);
    return STATUS_OK;
}

static Status lint_file(Run *run, const char *path, Error *error)
{
    Model *model;
    TRY(model_read(&model, path, error));
    outputs_spare_model(&run->outputs, model, NULL, &run->clash);
    Facts *facts = NULL;
    LintResult result = {0};
    Status status = facts_infer(&facts, model, error);
    if (status == STATUS_OK)
        status = lint_model(&result, model, facts, &run->settings->lint, error);
    if (status == STATUS_OK)
        status = take_findings(run, &result, facts, error);
    if (status != STATUS_OK)
        error_prefix(error, "%s", path);
    lint_result_free(&result);
    facts_free(facts);
    model_free(model);
    return status;
}

/* A model that cannot be read does not stop the others. */
static Status lint_files(Run *run, Error *error)
{
    const StringList *paths = &run->command->operands;
    for (size_t i = 0; i < paths->count; i++) {
        Error failure = {0};
        if (lint_file(run, paths->items[i], &failure) != STATUS_OK) {
            console_complain(run->command, &failure);
            report_add_failure(&run->report, paths->items[i], &failure);
            if (run->settings->page)
                lint_report_add_unreadable(&run->page, paths->items[i], &failure);
            run->code = EXIT_TROUBLE;
        }
        if (run->report.format == REPORT_TEXT)
            TRY(console_print(&run->report.text, error));
    }
    TRY(report_finish(&run->report, error));
    return console_print(&run->report.text, error);
}

static Status write_page(Run *run, Error *error)
{
    *error = run->clash;
    TRY(error->status);
    return lint_report_write(&run->page, run->settings->page, error);
}

static Status prepare(Outputs *outputs, Settings *settings, Error *error)
{
    const StringList *paths = &outputs->command->operands;
    TRY(outputs_add(outputs, settings->page, FILE_PAGE, error));
    for (size_t i = 0; i < paths->count; i++)
        TRY(outputs_spare_file(outputs, paths->items[i], error));
    if (settings->target)
        TRY(target_find(&settings->lint.target, settings->target, error));
    return lint_options_check(&settings->lint, error);
}

int main(int argc, char **argv)
{
    Settings settings = {.fail_on = SEVERITY_WARNING};
    Command command = {
        .name = "onnx-lint",
        .usage = "[OPTION]... MODEL...\n--explain RULE | --list-rules",
        .summary = "Say what in an ONNX model will break a quantizer or ruin its result, and why a "
                   "quantized model is wrong or slow. It needs no data and runs nothing.",
        .examples = "onnx-lint yolo11n.onnx\n"
                    "onnx-lint --target tensorrt yolo11n.int8.onnx\n"
                    "onnx-lint --format sarif --exit-zero models/*.onnx >lint.sarif\n"
                    "onnx-lint --explain mixed-range",
        .groups = (const OptionGroup[]){{"Options", options, &settings}, {0}},
    };
    command_parse(&command, argc, argv);

    Error error = {0};
    if (settings.explain || settings.list_rules) {
        if (command.operands.count > 0 || (settings.explain && settings.list_rules))
            command_refuse(&command, "give models, --explain or --list-rules, not two of them");
        return command_finish(&command, print_manual(&settings, &error), &error, EXIT_FINE);
    }
    command_expect_operands(&command, 1, SIZE_MAX, "a model");

    Run run = {
        .command = &command,
        .settings = &settings,
        .outputs.command = &command,
        .report = {.format = settings.format, .has_colour = console_has_colour(stdout)},
    };
    Status status = prepare(&run.outputs, &settings, &error);
    if (status == STATUS_OK)
        status = lint_files(&run, &error);
    if (status == STATUS_OK && settings.page)
        status = write_page(&run, &error);
    text_free(&run.report.text);
    lint_report_free(&run.page);
    return command_finish(&command, status, &error, run.code);
}
