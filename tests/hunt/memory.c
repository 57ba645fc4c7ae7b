/* Allocations that fail in calibration and recovery. HUNT_FAULTS sets how many are tried. */
#include <stdlib.h>

#include "quant/quant.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

enum { USUAL_TRIES = 40, SAMPLES = 6 };

/* Without equalizing, one scale cannot serve the first layer's channels. */
static const char uneven[] =
    "input x float32[1,4,6,6]; const w0 float32[4,4,1,1] ~0.5; const v0 float32[4,4,1,1] ~0.3\n"
    "const up float32[4,1,1,1] 30 1 0.1 0.03; const down float32[1,4,1,1] 0.03 1 10 30\n"
    "w = Mul(w0, up); v = Mul(v0, down); a = Conv(x, w); b = Conv(a, v); r = Relu(b)\n"
    "c = Conv(r, w0); y = Conv(c, v0); output y";

typedef struct {
    const Model *model;
    QuantSources sources;
    size_t recovered_layers;
} Quantizing;

static Status quantize_and_recover(Text *outcome, void *user, Error *error)
{
    Quantizing *work = user;
    const QuantOptions options = {.skipped_steps = STEP_EQUALIZE | STEP_CHOOSE_FORMS,
                                  .min_fidelity = 0.9};
    QuantResult result;
    Status status = quantize(&result, work->model, &options, &work->sources, error);
    if (status == STATUS_OK) {
        work->recovered_layers = result.recovered_layers;
        text_printf(outcome, "%zu bytes, %zu recovered, %a, %s, %zu warnings",
                    (size_t)result.quantized_bytes, result.recovered_layers, result.fidelity.value,
                    outcome_name(result.verdict.outcome), result.warnings.count);
        status = text_status(outcome, error);
    }
    quant_result_free(&result);
    return status;
}

START_TEST(calibration_and_recovery_survive_allocation_faults)
{
    const char *asked = getenv("HUNT_FAULTS");
    Quantizing work = {.model = sketch(uneven), .sources.workers.threads = 1};
    const DataOptions noise = {.random = true, .limit = SAMPLES};
    assert_ok(runtime_open(&work.sources.runtime, NULL, &test_error));
    assert_ok(dataset_open(&work.sources.dataset, work.model, &noise, &test_error));
    assert_survives_some_allocation_faults(quantize_and_recover, &work,
                                           asked ? strtoul(asked, NULL, 10) : USUAL_TRIES);
    ck_assert_uint_gt(work.recovered_layers, 0);
    dataset_free(work.sources.dataset);
    runtime_free(work.sources.runtime);
}
END_TEST

TEST_CASE(memory)
{
    tcase_add_test(tcase, calibration_and_recovery_survive_allocation_faults);
}
