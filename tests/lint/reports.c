/* The driver and the formats. tests/cli/lint.sh checks the fields of JSON and SARIF. */
#include "report/manual.h"
#include "report/prose.h"
#include "report/report.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

static const char faulty[] = "input x float32[1,2,2,2]; const w float32[2,2,1,1] 1 1 1e-9 1e-9\n"
                             "const b float32[2] 1; const spare float32[] 1; a = Conv(x, w, b)\n"
                             "s = Sigmoid(a); side = Constant() value=float32[] 640\n"
                             "twin: p = Mul(s, side); twin: j = Concat(p, s) axis=1\n"
                             "at = NonZero(j); g = Gather(x, at); y = ReduceMax(g); output y";

typedef struct {
    const Model *model;
    const Facts *facts;
    ReportFormat format;
    bool has_colour;
} Job;

static Status write_report(Text *text, void *user, Error *error)
{
    const Job *job = user;
    LintResult result;
    TRY(lint_model(&result, job->model, job->facts, NULL, error));
    Report report = {.format = job->format, .has_colour = job->has_colour};
    report_add(&report, "m.onnx", &result);
    lint_result_free(&result);
    Status status = report_finish(&report, error);
    text_free(text);
    *text = report.text;
    return status;
}

static const char *report_of(const char *source, ReportFormat format, bool has_colour)
{
    Model *model = sketch("%s", source);
    Facts *facts;
    Text text = {0};
    assert_ok(facts_infer(&facts, model, &test_error));
    assert_ok(write_report(&text, &(Job){model, facts, format, has_colour}, &test_error));
    facts_free(facts);
    return text_finish(&text, &test_arena);
}

START_TEST(the_gravest_finding_comes_first)
{
    const char *text = report_of(faulty, REPORT_TEXT, false);
    ck_assert_ptr_eq(strstr(text, "m.onnx: error[duplicate-name]"), text);
    assert_contains(text, "m.onnx: 1 error, 6 warnings; onnx-prune repairs 4\n");
    ck_assert_ptr_null(strchr(text, '\033'));
    assert_contains(report_of(faulty, REPORT_TEXT, true), "\033[1;31merror[duplicate-name]\033[0m");
}
END_TEST

START_TEST(names_from_a_model_stay_text)
{
    const char source[] = "input x float32[1]; y = Add(x, \"\033[2J{0}[a](b)\xFF\"); output y";
    assert_contains(report_of(source, REPORT_TEXT, false), "'\\x1b[2J{0}[a](b)\\xff'");
    assert_contains(report_of(source, REPORT_JSON, false), "\"\\u001B[2J{0}[a](b)\\\\xff\"");
    assert_contains(report_of(source, REPORT_SARIF, false), "{{0}}[a\\\\](b)");
}
END_TEST

START_TEST(prose_wraps_between_words_but_not_in_a_quotation)
{
    Text text = {0};
    text_append_wrapped(&text, "one two three \"four five six\". end\n\nagain", "> ", 10);
    text_append_columns(&text, (const char *[]){"\xC3\xA9\tb\tc", "long\tb"}, 2, "");
    ck_assert_str_eq(text_finish(&text, &test_arena),
                     "> one two\n> three\n> \"four five six\".\n> end\n\n> again\n"
                     "\xC3\xA9     b  c\nlong  b\n");
}
END_TEST

START_TEST(every_rule_is_documented_and_listed_once)
{
    for (size_t i = 0; rule_at(i); i++) {
        const Rule *rule = rule_at(i), *found;
        assert_ok(rule_find(&found, rule->name, &test_error));
        ck_assert_ptr_eq(found, rule);
        ck_assert(rule->detects[0] && rule->harm[0] && rule->remedy[0]);
    }
    Text list = {0};
    text_append_rule_list(&list);
    assert_contains(text_finish(&list, &test_arena), "\nmixed-range ");
}
END_TEST

START_TEST(linting_survives_allocation_faults)
{
    Model *model = sketch("%s", faulty);
    Facts *facts;
    assert_ok(facts_infer(&facts, model, &test_error));
    assert_survives_allocation_faults(write_report, &(Job){model, facts, (ReportFormat)_i, false});
    facts_free(facts);
}
END_TEST

TEST_CASE(reports)
{
    tcase_add_test(tcase, the_gravest_finding_comes_first);
    tcase_add_test(tcase, names_from_a_model_stay_text);
    tcase_add_test(tcase, prose_wraps_between_words_but_not_in_a_quotation);
    tcase_add_test(tcase, every_rule_is_documented_and_listed_once);
    tcase_add_loop_test(tcase, linting_survives_allocation_faults, REPORT_TEXT, REPORT_SARIF + 1);
}
