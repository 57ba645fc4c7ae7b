#include "api/preflight.h"

#include "io/io.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

static const char *saved(const char *source)
{
    const char *path = test_path("model.onnx");
    assert_ok(model_write(sketch("%s", source), path, &test_error));
    return path;
}

static const char *faulty_model(void)
{
    return saved("input x float32[2]; const spare float32[1] 1; y = Relu(x); output y float32[2]");
}

static pf_status append_findings(Text *result, const pf_model *model, pf_error *error)
{
    pf_findings *findings;
    pf_status status = pf_model_lint(&findings, model, error);
    for (size_t i = 0; status == PF_OK && i < pf_findings_count(findings); i++) {
        const pf_finding *finding = pf_findings_at(findings, i);
        text_printf(result, "%s %s %d", finding->rule, finding->tensor, finding->is_safe_to_fix);
    }
    text_append(result, ";");
    pf_findings_free(findings);
    return status;
}

static Status lint_prune_lint(Text *result, void *path, Error *error)
{
    pf_error cause;
    pf_model *model;
    bool succeeded = pf_model_read(&model, path, &cause) == PF_OK &&
                     append_findings(result, model, &cause) == PF_OK &&
                     pf_model_prune(model, 0, &cause) == PF_OK &&
                     append_findings(result, model, &cause) == PF_OK;
    pf_model_free(model);
    return succeeded ? STATUS_OK : fail(error, STATUS_INVALID, "%s", cause.message);
}

START_TEST(pruning_removes_what_lint_calls_safe)
{
    Text result = {0};
    assert_ok(lint_prune_lint(&result, (void *)faulty_model(), &test_error));
    ck_assert_str_eq(text_finish(&result, &test_arena), "unused-initializer spare 1;;");
}
END_TEST

START_TEST(survives_allocation_faults)
{
    assert_survives_allocation_faults(lint_prune_lint, (void *)faulty_model());
}
END_TEST

START_TEST(a_failed_prune_leaves_the_model_as_it_was)
{
    const char *path = saved("const spare float32[1] 1; y = Relu(ghost); output y float32[2]");
    pf_model *model;
    pf_error error;
    ck_assert_int_eq(pf_model_read(&model, path, NULL), PF_OK);
    ck_assert_int_eq(pf_model_prune(model, 1U << 9, NULL), PF_ERROR_UNSUPPORTED);
    ck_assert_int_eq(pf_model_prune(model, 0, &error), PF_ERROR_INVALID);
    assert_contains(error.message, "ghost");
    ck_assert_int_eq(pf_model_write(model, test_path("copy.onnx"), NULL), PF_OK);
    ck_assert_uint_eq(test_read(test_path("copy.onnx")).size, test_read(path).size);
    pf_model_free(model);
}
END_TEST

START_TEST(a_message_is_printable)
{
    pf_model *model;
    pf_error error;
    ck_assert_int_eq(pf_model_read(&model, "no\nfile", &error), PF_ERROR_IO);
    ck_assert_str_eq(error.message, "no\\x0afile: No such file or directory");
}
END_TEST

TEST_CASE(preflight)
{
    tcase_add_test(tcase, pruning_removes_what_lint_calls_safe);
    tcase_add_test(tcase, survives_allocation_faults);
    tcase_add_test(tcase, a_failed_prune_leaves_the_model_as_it_was);
    tcase_add_test(tcase, a_message_is_printable);
}
