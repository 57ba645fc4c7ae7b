#include "compare/running/default_session.h"

#include "base/printable.h"
#include "compare/running/driver.h"
#include "compare/running/optimizer_check.h"

/* A faulty fusion shows on most samples, and a box that crosses a threshold does not. */
enum { TRIED_SAMPLES = 3 };

typedef struct {
    const Model *model;
    const RoundingLimit *rounding;
    size_t samples, wrong_samples;
    size_t wrong_output;
} SessionCheck;

static bool output_survives(const SessionCheck *check, RunPair *pair, size_t index)
{
    const Tensor *plain = pair->runs[REFERENCE].outputs.items[index].tensor;
    const Tensor *optimized = pair->runs[CANDIDATE].outputs.items[index].tensor;
    Text unshown = {0};
    double largest = 0;
    bool survives = !plain || !optimized ||
                    tensors_agree(&unshown, &largest, plain, optimized, check->rounding[index]) ||
                    optimizer_keeps_output(&pair->scratch, check->model, plain, optimized);
    text_free(&unshown);
    return survives;
}

static Status try_sample(void *user, RunPair *pair, Error *error)
{
    SessionCheck *check = user;
    size_t index = 0, count = pair->runs[REFERENCE].outputs.count;
    while (index < count && output_survives(check, pair, index))
        index++;
    check->samples++;
    if (index < count && check->wrong_samples++ == 0)
        check->wrong_output = index;
    return arena_status(&pair->scratch, error);
}

Status default_session_fault(const char **fault, Arena *arena, const RunSetup *setup,
                             const Runner *plain, const RoundingLimit *rounding, Error *error)
{
    size_t indices[TRIED_SAMPLES];
    RunSetup few = *setup;
    few.samples = sample_set_thin(indices, TRIED_SAMPLES, &setup->samples);
    few.workers = (Workers){.threads = 1};
    few.optimization = OPTIMIZE_ALL;
    SessionCheck check = {.model = plain->decoder ? plain->decoder->model : plain->model,
                          .rounding = rounding};
    Runner as_written = *plain, optimized = *plain, decoder = {0};
    as_written.name = optimized.name = NULL;
    const SessionOptions options = setup_session_options(&few);
    Status status = session_open(&optimized.session, few.runtime, plain->model, &options, error);
    if (status == STATUS_OK && plain->decoder) {
        decoder = *plain->decoder;
        optimized.decoder = &decoder;
        status = session_open(&decoder.session, few.runtime, decoder.model, &options, error);
    }
    if (status == STATUS_OK)
        status = for_each_pair(&few, &as_written, &optimized, try_sample, &check, error);
    session_free(optimized.session);
    session_free(decoder.session);
    if (status == STATUS_NO_MEMORY)
        return status;

    *fault = NULL;
    const Port *outputs = check.model->graph->outputs.items;
    if (status != STATUS_OK && strstr(error->message, "ONNX Runtime"))
        *fault = arena_printf(arena, "fails (%s)", printable(arena, error->message));
    else if (2 * check.wrong_samples > check.samples)
        *fault = arena_printf(arena, "changes output '%s'",
                              printable(arena, outputs[check.wrong_output].value->name));
    return arena_status(arena, error);
}
