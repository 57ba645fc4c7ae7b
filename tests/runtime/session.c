#include "runtime/runtime.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

static const char scaling[] = "input x float32[n]; const two float32[] 2; y = Mul(x, two)\n"
                              "none = NonZero(zero); const zero float32[3] 0\n"
                              "output y float32[n]; output none int64[1,?]";

static Runtime *runtime;

static void open_runtime(void)
{
    assert_ok(runtime_open(&runtime, NULL, &test_error));
}

static void close_runtime(void)
{
    runtime_free(runtime);
}

static Status run_scaling(Text *result, void *model, Error *error)
{
    /* One byte in, as payloads lie in a file. */
    _Alignas(float) uint8_t bytes[1 + 2 * sizeof(float)];
    memcpy(bytes + 1, (float[]){1.5F, -4}, 2 * sizeof(float));
    Tensor x = {.type = ELEMENT_FLOAT, .rank = 1, .dims = (int64_t[]){2}, .count = 2};
    x.payload = (Bytes){bytes + 1, 2 * sizeof(float)};
    TensorList inputs = {(NamedTensor[]){{"unknown", &x}, {"x", &x}}, 2, 2};

    Session *session;
    TRY(session_open(&session, runtime, model, &(SessionOptions){.threads = 1}, error));
    Results results;
    Status status = session_run(&results, session, &inputs, error);
    if (status == STATUS_OK) {
        const Tensor *y = tensors_find(&results.outputs, "y");
        const Tensor *none = tensors_find(&results.outputs, "none");
        text_printf(result, "%g %g ", tensor_real(y, 0), tensor_real(y, 1));
        text_append_dims(result, none->rank, none->dims);
    }
    results_free(&results);
    session_free(session);
    return status;
}

START_TEST(loads_a_half_weight_that_is_also_an_input)
{
    Model *model = sketch("input x float16[1,4,8,8]; input w float16[4,4,1,1]\n"
                          "const w float16[4,4,1,1] ~0.3; a = Conv(x, w); y = Relu(a)\n"
                          "output y float16[1,4,8,8]");
    Session *session;
    assert_ok(session_open(&session, runtime, model, &(SessionOptions){.threads = 1}, &test_error));
    session_free(session);
}

START_TEST(runs_on_unaligned_input_and_returns_empty_output)
{
    Text result = {0};
    assert_ok(run_scaling(&result, sketch(scaling), &test_error));
    ck_assert_str_eq(text_finish(&result, &test_arena), "3 -8 [1,0]");
}
END_TEST

START_TEST(survives_allocation_faults)
{
    assert_survives_allocation_faults(run_scaling, sketch(scaling));
}
END_TEST

START_TEST(quotes_why_a_model_does_not_load)
{
    Session *session;
    Model *model = sketch("input x float32[1]; y = acme.Magic(x); output y float32[1]");
    assert_fails(session_open(&session, runtime, model, NULL, &test_error), "Magic");
}
END_TEST

START_TEST(lists_the_providers_that_it_has)
{
    Session *session;
    SessionOptions options = {.provider = "abacus"};
    assert_fails(session_open(&session, runtime, sketch(scaling), &options, &test_error), "CPU");
    options.provider = "cpu";
    assert_ok(session_open(&session, runtime, sketch(scaling), &options, &test_error));
    session_free(session);
}
END_TEST

START_TEST(names_a_library_that_is_missing_or_wrong)
{
    Runtime *other;
    assert_fails(runtime_open(&other, test_path("none.so"), &test_error), "none.so");
    assert_fails(runtime_open(&other, "libm.so.6", &test_error), "not ONNX Runtime");
}
END_TEST

TEST_CASE(session)
{
    tcase_add_checked_fixture(tcase, open_runtime, close_runtime);
    tcase_add_test(tcase, loads_a_half_weight_that_is_also_an_input);
    tcase_add_test(tcase, runs_on_unaligned_input_and_returns_empty_output);
    tcase_add_test(tcase, survives_allocation_faults);
    tcase_add_test(tcase, quotes_why_a_model_does_not_load);
    tcase_add_test(tcase, lists_the_providers_that_it_has);
    tcase_add_test(tcase, names_a_library_that_is_missing_or_wrong);
}
