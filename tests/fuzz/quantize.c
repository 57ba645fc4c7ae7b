#include "tests/fuzz/quantize.h"

#include "base/random.h"
#include "io/io.h"
#include "ir/query.h"
#include "quant/calibrate/observe.h"
#include "quant/checks.h"

enum { MOST_CHANNELS_SEEN = 64, POSITIONS = 3, CHOICES = 8 };

static void observe_noise(PreparedModel *prepared, Random *random, const Value *value,
                          ChannelAxis axis, size_t channels)
{
    Statistics *statistics = &prepared->statistics;
    if (!value || value->initializer || statistics_find(statistics, value->name) || channels == 0 ||
        channels > MOST_CHANNELS_SEEN)
        return;
    const int64_t dims[] = {POSITIONS, (int64_t)channels, 1};
    Tensor *noise = tensor_new(&prepared->arena, ELEMENT_FLOAT, axis == AXIS_LAST ? 2 : 3, dims);
    TensorStatistics *seen =
        statistics_add(statistics, value->name, axis, channels, true, axis != AXIS_NONE);
    if (!noise || !seen)
        return;
    /* Uneven channels, so that some are equalized. */
    for (size_t i = 0; i < noise->count; i++)
        tensor_set_real(noise, i, random_normal(random) * (double)(1 + i % channels * 9));
    Error error;
    (void)statistics_observe(seen, binner_at(0), noise, (Sampling){0}, &error);
}

static void make_up_statistics(PreparedModel *prepared, uint64_t seed)
{
    Random random = {seed};
    Layer layer;
    FOR_EACH_PLANNED_NODE(node, prepared) {
        if (notes_of(prepared, node)->reason || !layer_of(&layer, node) ||
            layer.input_axis == AXIS_NONE)
            continue;
        observe_noise(prepared, &random, node->inputs[0], layer.input_axis,
                      layer.groups * layer.depth);
        if (layer.input_axis == AXIS_SECOND)
            observe_noise(prepared, &random, node->outputs[0], AXIS_SECOND, layer.outputs);
    }
    FOR_EACH_PLANNED_NODE(node, prepared) {
        for (size_t i = 0; i < node->input_count; i++)
            observe_noise(prepared, &random, node->inputs[i], AXIS_NONE, 1);
        for (size_t i = 0; i < node->output_count; i++)
            observe_noise(prepared, &random, node->outputs[i], AXIS_NONE, 1);
    }
    prepared->statistics.sample_count = 1;
}

static Status make_candidate(QuantJob *job, uint64_t seed, Error *error)
{
    TRY(quant_options_settle(&job->options, error));
    TRY(model_require_data(job->model, error));
    TRY(prepared_open(&job->prepared, job->model, &job->options, error));
    fit_opset(job);
    make_up_statistics(&job->prepared, seed);
    return candidate_make(&job->candidate, &job->prepared, NULL, error);
}

Model *quantize_blindly(const Model *model, uint64_t seed)
{
    Error error;
    QuantResult result = {0};
    /* Past the end of its table, each is the default. */
    QuantJob job = {.model = model,
                    .options = {.form = form_at(seed % CHOICES),
                                .target = target_at(seed / CHOICES % CHOICES),
                                .skipped_steps = STEP_CHOOSE_FORMS},
                    .result = &result};
    Model *written = NULL;
    if (make_candidate(&job, seed, &error) == STATUS_OK) {
        written = job.candidate.model;
        job.candidate.model = NULL;
    }
    candidate_free(&job.candidate);
    prepared_close(&job.prepared);
    quant_result_free(&result);
    return written;
}
