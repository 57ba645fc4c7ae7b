#include "tests/lint/expect.h"

#include "passes/prune.h"
#include "report/report.h"

typedef struct {
    size_t findings, safe_fixes;
    const char *text;
} Verdict;

static Verdict judge(const Model *model, const char *rule)
{
    Facts *facts;
    LintResult result;
    LintOptions options = {.select = {&rule, 1, 1}};
    assert_ok(facts_infer(&facts, model, &test_error));
    assert_ok(lint_model(&result, model, facts, &options, &test_error));

    Report report = {.format = REPORT_TEXT};
    report_add(&report, "m.onnx", &result);
    assert_ok(report_finish(&report, &test_error));
    Verdict verdict = {result.findings.count, 0, text_finish(&report.text, &test_arena)};
    for (size_t i = 0; i < result.findings.count; i++) {
        const Finding *finding = result.findings.items[i];
        ck_assert(finding->severity <= finding->rule->severity);
        verdict.safe_fixes += finding->fix && finding->fix->is_safe;
    }
    lint_result_free(&result);
    facts_free(facts);
    return verdict;
}

static void assert_pruning_repairs(Model *model, const char *rule)
{
    ChangeLog log = {0};
    assert_ok(model_prune(model, &(PruneOptions){0}, &log, &test_error));
    change_log_free(&log);
    Verdict verdict = judge(model, rule);
    ck_assert_msg(verdict.findings == 0, "after pruning:\n%s", verdict.text);
}

void assert_outcome(Model *model, const char *rule, Outcome outcome, const char *words)
{
    Verdict verdict = judge(model, rule);
    ck_assert_msg((verdict.findings == 0) == (outcome == SILENT), "%s:\n%s", rule, verdict.text);
    if (outcome == SILENT)
        return;
    assert_contains(verdict.text, words);
    ck_assert_uint_eq(verdict.safe_fixes, outcome == REPAIRED ? verdict.findings : 0);
    if (outcome == REPAIRED)
        assert_pruning_repairs(model, rule);
}

void assert_example(const Example *example)
{
    assert_outcome(sketch("%s", example->source), example->rule, example->outcome, example->words);
}
