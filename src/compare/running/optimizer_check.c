#include "compare/running/optimizer_check.h"

#include <math.h>

#include "compare/tensor_error.h"
#include "infer/op.h"
#include "ir/query.h"

/* Far above the rounding of half floats. */
static const double most_error = 0.01, most_energy_change = 1e-3;
/* Integer kernels round otherwise than the float nodes that they stand for. */
static const double most_integer_error = 0.5;

static bool has_node_with(const Model *model, unsigned trait)
{
    FOR_EACH_NODE_DEEP(node, model->graph)
        if (node_has_trait(node, trait))
            return true;
    return false;
}

static bool outputs_agree(Arena *scratch, const Tensor *plain, const Tensor *optimized,
                          double allowed, bool may_reorder)
{
    OutputRows expected = rows_of(scratch, plain, 0), actual = rows_of(scratch, optimized, 0);
    if (!expected.tensor || !actual.tensor)
        return true;
    if (!tensor_same_shape(plain, optimized))
        return false;
    TensorError error = {0};
    tensor_error_add(&error, expected.values, actual.values, plain->count);
    return tensor_error_against_variation(&error) <= allowed ||
           (may_reorder && fabs(error.energy - error.signal) <= most_energy_change * error.signal);
}

bool optimizer_keeps_output(Arena *scratch, const Model *model, const Tensor *plain,
                            const Tensor *optimized)
{
    bool may_reorder = has_node_with(model, OP_RANKS | OP_DATA_DEPENDENT);
    bool is_quantized = has_node_with(model, OP_QUANTIZED);
    return (is_quantized && may_reorder) ||
           outputs_agree(scratch, plain, optimized, is_quantized ? most_integer_error : most_error,
                         may_reorder);
}

static bool runs_agree(Arena *scratch, const ModelRun *plain, ModelRunList optimized,
                       bool may_reorder)
{
    bool agree = true;
    for (const ModelRun *run = optimized.items; run < optimized.items + optimized.count; run++)
        for (size_t i = 0; run->sample == plain->sample && i < plain->outputs.count; i++)
            agree &= outputs_agree(scratch, plain->outputs.items[i].tensor,
                                   run->outputs.items[i].tensor, most_error, may_reorder);
    return agree;
}

static Status open_previewed(Runner *runner, Preview *preview, const RunSetup *setup,
                             const Model *model, Error *error)
{
    runner_close(runner);
    preview_free(preview);
    *preview = (Preview){0};
    TRY(runner_open(runner, setup, model, error));
    return preview_run(preview, runner, setup, MOST_PREVIEWS, error);
}

Status runner_open_faithful(Runner *runner, Preview *preview, bool *is_unoptimized,
                            const RunSetup *setup, const Model *model, Error *error)
{
    /* Integer kernels round in their own way, and are what such a model was made for. */
    if (setup->optimization == OPTIMIZE_NONE || has_node_with(model, OP_QUANTIZED))
        return open_previewed(runner, preview, setup, model, error);

    /* One session at a time, so the weights are in memory once. */
    RunSetup plain = *setup;
    plain.optimization = OPTIMIZE_NONE;
    size_t previewed[MOST_PREVIEWS];
    plain.samples = sample_set_thin(previewed, MOST_PREVIEWS, &setup->samples);
    plain.samples.count = MIN(plain.samples.count, 1);
    Preview written = {0};
    Status status = open_previewed(runner, &written, &plain, model, error);
    bool runs_as_written = status == STATUS_OK && runner->previewed.count > 0;
    if (status != STATUS_NO_MEMORY)
        status = open_previewed(runner, preview, setup, model, error);
    Arena *scratch = &written.arenas[0];
    *is_unoptimized =
        runs_as_written && status != STATUS_NO_MEMORY &&
        (status != STATUS_OK || !runs_agree(scratch, written.runs, runner->previewed,
                                            has_node_with(model, OP_RANKS | OP_DATA_DEPENDENT)));
    if (status == STATUS_OK)
        status = arena_status(scratch, error);
    preview_free(&written);
    if (!*is_unoptimized)
        return status;
    plain.samples = setup->samples;
    return open_previewed(runner, preview, &plain, model, error);
}

Status runner_is_random(bool *is_random, const Runner *runner, const RunSetup *setup, Error *error)
{
    *is_random = false;
    if (!has_node_with(runner->model, OP_RANDOM))
        return STATUS_OK;
    Runner again = *runner;
    Preview second = {0};
    Status status = preview_run(&second, &again, setup, MOST_PREVIEWS, error);
    for (size_t i = 0; status == STATUS_OK && i < again.previewed.count; i++)
        *is_random |=
            !runs_agree(&second.arenas[0], &again.previewed.items[i], runner->previewed, false);
    if (status == STATUS_OK)
        status = arena_status(&second.arenas[0], error);
    preview_free(&second);
    return status;
}
