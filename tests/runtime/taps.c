#include "runtime/taps.h"

#include "ir/edit.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

static const char chain[] = "input x float32[n]; a = Neg(x); b = Add(a, a); c = Mul(b, b)\n"
                            "output x float32[n]; output a float32[n]; output b float32[n]\n"
                            "output c float32[n]";

static Runtime *runtime;

static void open_runtime(void)
{
    assert_ok(runtime_open(&runtime, NULL, &test_error));
}

static void close_runtime(void)
{
    runtime_free(runtime);
}

static Status note(void *notes, size_t output, const Tensor *tensor, Error *error)
{
    (void)error;
    text_printf(notes, "%zu:%g ", output, tensor_real(tensor, 0));
    return STATUS_OK;
}

static Status note_until_negative(void *notes, size_t output, const Tensor *tensor, Error *error)
{
    if (tensor_real(tensor, 0) < 0)
        return fail(error, STATUS_INVALID, "output %zu is negative", output);
    return note(notes, output, tensor, error);
}

static Status watch(Text *notes, const Model *model, TapReader *reader, Error *error)
{
    Tensor x = {.type = ELEMENT_FLOAT, .rank = 1, .dims = (int64_t[]){1}, .count = 1};
    x.payload = (Bytes){(const void *)(float[]){3}, sizeof(float)};
    TensorList inputs = {(NamedTensor[]){{"x", &x}, {"watch", &x}}, 2, 2};
    Model *clone = NULL;
    Taps *taps = NULL;
    Status status = model_clone(&clone, model, error);
    if (status == STATUS_OK)
        status = taps_open(&taps, runtime, clone, &(ValueList){0}, &(SessionOptions){.threads = 1},
                           error);
    if (status == STATUS_OK)
        status = taps_run(taps, &inputs, reader, notes, error);
    taps_free(taps);
    model_free(clone);
    return status;
}

static Status watch_all(Text *notes, void *model, Error *error)
{
    return watch(notes, model, note, error);
}

START_TEST(shows_each_tensor_in_the_order_of_running)
{
    Text notes = {0};
    assert_ok(watch_all(&notes, sketch(chain), &test_error));
    ck_assert_str_eq(text_finish(&notes, &test_arena), "0:3 1:-3 2:-6 3:36 ");
}
END_TEST

START_TEST(stops_showing_when_the_reader_fails)
{
    Text notes = {0};
    assert_fails(watch(&notes, sketch(chain), note_until_negative, &test_error), "1 is negative");
    ck_assert_str_eq(text_finish(&notes, &test_arena), "0:3 ");
}
END_TEST

START_TEST(refuses_a_model_with_taps_of_its_own)
{
    Model *model = sketch(chain);
    node_set_operator(model->graph->first, "onnx-preflight", "Tap");
    assert_fails(watch_all(&(Text){0}, model, &test_error), "reserved");
}
END_TEST

START_TEST(survives_allocation_faults)
{
    assert_survives_allocation_faults(watch_all, sketch(chain));
}
END_TEST

TEST_CASE(taps)
{
    tcase_add_checked_fixture(tcase, open_runtime, close_runtime);
    tcase_add_test(tcase, shows_each_tensor_in_the_order_of_running);
    tcase_add_test(tcase, stops_showing_when_the_reader_fails);
    tcase_add_test(tcase, refuses_a_model_with_taps_of_its_own);
    tcase_add_test(tcase, survives_allocation_faults);
}
