#include "quant/quant.h"

#include "analysis/flow/quantized.h"
#include "base/printable.h"
#include "compare/latency.h"
#include "io/io.h"
#include "ir/query.h"
#include "passes/prepare/prepare.h"
#include "quant/calibrate/calibrate.h"
#include "quant/calibrate/file.h"
#include "quant/describe.h"
#include "quant/search/recover.h"

#define LATENCY_BUDGET 0.3 /* seconds */

typedef struct {
    const Model *model;
    const QuantSources *sources;
    QuantOptions options;
    Subject subject;
    SampleSplit split;
    Judge judge;
    Trial trial;
} Run;

static Bench bench_for(const Run *run, SampleSet samples, const char *stage)
{
    Bench bench = {
        .runtime = run->sources->runtime, .samples = samples, .workers = run->sources->workers};
    bench.workers.stage = stage;
    return bench;
}

static Status check_origin(const Run *run, Error *error)
{
    const Statistics *statistics = &run->subject.statistics;
    const char *path = run->sources->saved.items[0];
    Digest digest;
    TRY(digest_model(&digest, run->model, error));
    if (!digests_equal(&digest, &statistics->model))
        return fail(error, STATUS_INVALID, "%s: these statistics come from another model", path);
    const Dataset *dataset = run->sources->dataset;
    if (dataset && !same_string(dataset_preprocessing(dataset), statistics->preprocessing)) {
        error_set(error, STATUS_INVALID, "%s: these statistics come from another preprocessing",
                  path);
        return error_hint(error, "theirs is '%s', and this run's '%s'", statistics->preprocessing,
                          dataset_preprocessing(dataset));
    }
    return STATUS_OK;
}

static Status run_calibration(Run *run, Shard shard, Error *error)
{
    const QuantSources *sources = run->sources;
    Statistics *statistics = &run->subject.statistics;
    const char *fingerprint = dataset_fingerprint(sources->dataset);
    statistics->samples = digest_bytes((Bytes){(const uint8_t *)fingerprint, strlen(fingerprint)});
    statistics->preprocessing = dataset_preprocessing(sources->dataset);
    statistics->shard = shard;
    if (sources->save_path)
        TRY(digest_model(&statistics->model, run->model, error));
    Bench bench = bench_for(run, run->split.calibration, "calibrating");
    bench.provider = sources->provider;
    return calibrate(&run->subject, &bench, error);
}

static Status gather_statistics(Run *run, Error *error)
{
    const QuantSources *sources = run->sources;
    Shard shard = sources->shard.count ? sources->shard : (Shard){1, 1};
    if (sources->dataset)
        TRY(samples_split(&run->split, &run->subject.arena, sources->dataset, shard, error));
    if (run->options.dynamic)
        return STATUS_OK;
    if (sources->saved.count > 0) {
        TRY(statistics_read(&run->subject.statistics, &sources->saved, error));
        TRY(check_origin(run, error));
    } else if (sources->dataset) {
        TRY(run_calibration(run, shard, error));
    } else {
        return fail(error, STATUS_INVALID, "calibration needs samples or saved statistics");
    }
    if (sources->save_path)
        TRY(statistics_write(&run->subject.statistics, sources->save_path, error));
    return STATUS_OK;
}

static Status open_run(Run *run, Error *error)
{
    TRY(quant_options_settle(&run->options, error));
    TRY(model_require_data(run->model, error));
    if (subject_open(&run->subject, run->model, &run->options, error) != STATUS_OK)
        return run->model->path[0] ? error_prefix(error, "%s", run->model->path) : error->status;
    return STATUS_OK;
}

static void close_run(Run *run)
{
    trial_free(&run->trial);
    judge_close(&run->judge);
    subject_close(&run->subject);
}

static void warn(QuantResult *result, const char *format, ...) PRINTF_LIKE(2);
static void warn(QuantResult *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&result->arena, format, arguments);
    va_end(arguments);
    VECTOR_PUSH(&result->arena, &result->warnings, message);
}

static void fit_opset(QuantResult *result, Run *run)
{
    int64_t opset = model_opset(run->subject.model, "");
    if (opset == 0 || opset >= PER_CHANNEL_OPSET || run->options.per_tensor)
        return;
    run->options.per_tensor = true;
    warn(result, "each weight gets one scale: one for each channel needs opset %d",
         PER_CHANNEL_OPSET);
}

static Status check_target(QuantResult *result, const Subject *subject, Error *error)
{
    const Target *target = subject->options->target;
    const Graph *graph = subject->model->graph;
    for (size_t i = 0; i < graph->inputs.count; i++) {
        const Value *input = graph->inputs.items[i].value;
        int64_t dims[MAX_RANK];
        if (!target_rejects(target, REJECTS_DYNAMIC_SHAPES) ||
            fact_static_shape(dims, fact_of(subject->facts, input)))
            continue;
        error_set(error, STATUS_INVALID,
                  "the %s target needs fixed sizes, and input '%s' has free ones", target->name,
                  input->name);
        return error_hint(error, "fix them with --input NAME=SIZES or --dim NAME=SIZE");
    }
    FOR_EACH_NODE(node, graph) {
        if (node->subgraphs.count > 0 && target_rejects(target, REJECTS_CONTROL_FLOW)) {
            warn(result, "the %s target cannot run %s '%s', which will fall back to the CPU",
                 target->name, printable(&result->arena, node->op_type),
                 printable(&result->arena, node_label(node)));
            break;
        }
    }
    return STATUS_OK;
}

static Status check_layers(QuantResult *result, const Trial *trial, Error *error)
{
    const Node *first = NULL;
    size_t earlier = 0;
    FOR_EACH_NODE_DEEP(node, trial->recipe.subject->model->graph) {
        earlier += node_was_quantized(node);
        if (!first && node_is_weighted(node))
            first = node;
    }
    if (earlier > 0)
        warn(result, "the model is already quantized in %zu layer%s, which stay%s unchanged",
             earlier, plural(earlier), earlier == 1 ? "s" : "");
    if (earlier > 0 || trial_layers(&result->arena, trial).count > 0)
        return STATUS_OK;
    TRY(arena_status(&result->arena, error));
    if (!first)
        return fail(error, STATUS_UNSUPPORTED,
                    "nothing to quantize: the model has no Conv, ConvTranspose, Gemm or MatMul");
    return fail(error, STATUS_UNSUPPORTED,
                "nothing to quantize: every layer stays float; the first, %s '%s', because it %s",
                first->op_type, node_label(first), node_choice(&trial->recipe, first)->hold.text);
}

static bool processor_may_saturate(void)
{
#if defined(__x86_64__)
    return !__builtin_cpu_supports("avx512vnni");
#else
    return false;
#endif
}

/* Choosing takes one thread, so the others run the float model meanwhile. */
static Status prepare_trial_or_judge(void *user, size_t job, size_t worker, Error *error)
{
    (void)worker;
    Run *run = user;
    if (job == 0)
        return trial_make(&run->trial, &run->subject, NULL, error);
    Bench bench = bench_for(run, run->split.verification, "running the float model");
    return judge_open(&run->judge, &run->subject, &bench, error);
}

static Status verify(QuantResult *result, Run *run, Error *error)
{
    run->judge.bench.workers.stage = "verifying";
    /* This processor's kernels might saturate on weights that were made for another. */
    if (!run->options.target->pair_safe && processor_may_saturate())
        run->judge.bench.optimization = OPTIMIZE_NONE;
    TRY(trial_measure(&run->trial, &result->arena, &run->judge, error));

    const Fidelity *fidelity = &run->trial.fidelity;
    double asked = run->options.min_fidelity;
    result->bar = asked == DEFAULT_FIDELITY ? default_bar(fidelity) : asked;
    result->first_fidelity = fidelity->value;
    if (fidelity->value < result->bar) {
        Recovery recovery = {&run->judge, run->split.calibration, result->bar, &result->arena};
        TRY(recover(&run->trial, &result->recovered_layers, &recovery, error));
    }
    result->fidelity = *fidelity;
    result->is_verified = true;
    result->is_held_out = run->split.is_held_out || run->options.dynamic;
    result->is_partly_run = run->judge.frontier.count > 0;
    if (fidelity->detects_nothing)
        warn(result, "the float model detects nothing on these samples, which usually means wrong "
                     "preprocessing; check --preset, --scale, --mean, --std and --channels");
    if (fidelity->blind_spot)
        warn(result, "%s", fidelity->blind_spot);
    return STATUS_OK;
}

static Status measure_latency(QuantResult *result, Run *run, Error *error)
{
    Model *original = NULL, *quantized = NULL;
    double seconds[2] = {0};
    Bench bench = bench_for(run, run->split.verification, "timing");
    Status status = judge_runnable_part(&original, &run->judge, run->subject.model, error);
    if (status == STATUS_OK)
        status = judge_runnable_part(&quantized, &run->judge, run->trial.model, error);
    if (status == STATUS_OK)
        status = latency_measure(seconds, &bench, (const Model *[]){original, quantized},
                                 COUNT_OF(seconds), LATENCY_BUDGET, error);
    result->float_seconds = seconds[0];
    result->quantized_seconds = seconds[1];
    model_free(original);
    model_free(quantized);
    return status;
}

static Status hand_over(QuantResult *result, Run *run, Error *error)
{
    TRY(describe_trial(result, &run->trial, error));
    if (run->sources->lists_tensors)
        TRY(describe_tensors(result, &run->trial.recipe, error));
    result->model = run->trial.model;
    run->trial.model = NULL;

    const char *preprocessing = run->subject.statistics.preprocessing;
    if (preprocessing && !same_string(preprocessing, "none"))
        model_set_metadata(result->model, PREPROCESSING_KEY, preprocessing);
    model_set_metadata(result->model, TARGET_METADATA_KEY, run->options.target->name);
    TRY(model_stored_size(&result->float_bytes, run->model, error));
    return model_stored_size(&result->quantized_bytes, result->model, error);
}

static Status run_steps(QuantResult *result, Run *run, Error *error)
{
    TRY(open_run(run, error));
    result->repairs = run->subject.repairs;
    for (size_t i = 0; i < run->subject.warnings.count; i++)
        warn(result, "%s", run->subject.warnings.items[i]);
    fit_opset(result, run);
    result->options = run->options;
    TRY(check_target(result, &run->subject, error));
    TRY(gather_statistics(run, error));
    result->calibration_samples = run->subject.statistics.sample_count;

    TRY(parallel_for(&(Workers){.threads = run->sources->workers.threads},
                     run->sources->dataset ? 2 : 1, prepare_trial_or_judge, run, error));
    TRY(check_layers(result, &run->trial, error));
    if (run->sources->dataset)
        TRY(verify(result, run, error));
    if (run->sources->dataset && run->sources->measures_latency)
        TRY(measure_latency(result, run, error));
    return hand_over(result, run, error);
}

Status quantize(QuantResult *result, const Model *model, const QuantOptions *options,
                const QuantSources *sources, Error *error)
{
    *result = (QuantResult){0};
    Run run = {.model = model, .sources = sources, .options = *options};
    Status status = run_steps(result, &run, error);
    close_run(&run);
    return status;
}

Status quantize_statistics(size_t *samples, const Model *model, const QuantOptions *options,
                           const QuantSources *sources, Error *error)
{
    Run run = {.model = model, .sources = sources, .options = *options};
    Status status = open_run(&run, error);
    if (status == STATUS_OK)
        status = gather_statistics(&run, error);
    *samples = run.subject.statistics.sample_count;
    close_run(&run);
    return status;
}

void quant_result_free(QuantResult *result)
{
    model_free(result->model);
    arena_free(&result->arena);
    *result = (QuantResult){0};
}
