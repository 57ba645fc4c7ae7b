#include "compare/default_session.h"

#include "base/printable.h"
#include "compare/driver.h"
#include "compare/optimizer_check.h"

/* A faulty fusion shows on most samples, and a box that crosses a threshold does not. */
enum { TRIED_SAMPLES = 3 };

typedef struct {
    const Model *model;
    const Rounding *rounding;
    size_t samples, wrong_samples;
    size_t wrong_output;
} Trial;

static bool output_survives(const Trial *trial, RunPair *pair, size_t index)
{
    const Tensor *plain = pair->runs[REFERENCE].outputs.items[index].tensor;
    const Tensor *optimized = pair->runs[CANDIDATE].outputs.items[index].tensor;
    Text unshown = {0};
    double largest = 0;
    bool survives =
        !plain || !optimized ||
        tensors_agree_within(&unshown, &largest, plain, optimized, trial->rounding[index]) ||
        optimizer_keeps_output(&pair->scratch, trial->model, plain, optimized);
    text_free(&unshown);
    return survives;
}

static Status try_sample(void *user, RunPair *pair, Error *error)
{
    Trial *trial = user;
    size_t index = 0, count = pair->runs[REFERENCE].outputs.count;
    while (index < count && output_survives(trial, pair, index))
        index++;
    trial->samples++;
    if (index < count && trial->wrong_samples++ == 0)
        trial->wrong_output = index;
    return arena_status(&pair->scratch, error);
}

Status default_session_fault(const char **fault, Arena *arena, const RunSetup *setup,
                             const Runner *plain, const Rounding *rounding, Error *error)
{
    size_t indices[TRIED_SAMPLES];
    RunSetup few = *setup;
    few.samples = sample_set_thin(indices, TRIED_SAMPLES, &setup->samples);
    few.workers = (Workers){.threads = 1};
    few.optimization = OPTIMIZE_ALL;
    Trial trial = {.model = plain->model, .rounding = rounding};
    Runner as_written = *plain, optimized = *plain;
    as_written.name = optimized.name = NULL;
    const SessionOptions options = setup_session_options(&few);
    Status status = session_open(&optimized.session, few.runtime, plain->model, &options, error);
    if (status == STATUS_OK)
        status = for_each_pair(&few, &as_written, &optimized, try_sample, &trial, error);
    session_free(optimized.session);
    if (status == STATUS_NO_MEMORY)
        return status;

    *fault = NULL;
    const Port *outputs = plain->model->graph->outputs.items;
    if (status != STATUS_OK && strstr(error->message, "ONNX Runtime"))
        *fault = arena_printf(arena, "fails (%s)", printable(arena, error->message));
    else if (2 * trial.wrong_samples > trial.samples)
        *fault = arena_printf(arena, "changes output '%s'",
                              printable(arena, outputs[trial.wrong_output].value->name));
    return arena_status(arena, error);
}
