#include "compare/running/runner.h"

#include "base/memory.h"
#include "compare/running/decoder.h"

#include "compare/running/padding.h"

SessionOptions setup_session_options(const RunSetup *setup)
{
    return (SessionOptions){setup->optimization, .threads = 1, .provider = setup->provider};
}

const Model *setup_judged_model(const RunSetup *setup, const Model *model)
{
    const Model *decoder = setup->scoring.decoder;
    return decoder && decoder_follows(decoder, model) ? decoder : model;
}

static Status blame(const Runner *runner, Status status, Error *error)
{
    return status != STATUS_OK && runner->name ? error_prefix(error, "%s", runner->name) : status;
}

static Status open_on_threads(Runner *runner, const RunSetup *setup, const Model *model,
                              size_t threads, Error *error)
{
    *runner = (Runner){.model = model,
                       .name = setup->names_models && model->path[0] ? model->path : NULL,
                       .covers_padding = setup->covers_padding,
                       .other_form = setup->other_form};
    SessionOptions options = setup_session_options(setup);
    options.threads = threads;
    return blame(runner, session_open(&runner->session, setup->runtime, model, &options, error),
                 error);
}

Status runner_open(Runner *runner, const RunSetup *setup, const Model *model, Error *error)
{
    TRY(open_on_threads(runner, setup, model, 1, error));
    if (setup_judged_model(setup, model) == model)
        return STATUS_OK;
    runner->decoder = memory_new(1, sizeof *runner->decoder);
    if (!runner->decoder)
        return fail_memory(error);
    RunSetup on_cpu = {.runtime = setup->runtime, .names_models = true};
    return open_on_threads(runner->decoder, &on_cpu, setup->scoring.decoder, 1, error);
}

Status runner_open_threaded(Runner *runner, const RunSetup *setup, const Model *model, Error *error)
{
    return open_on_threads(runner, setup, model, workers_count(&setup->workers, SIZE_MAX), error);
}

void runner_close(Runner *runner)
{
    if (runner->decoder)
        session_free(runner->decoder->session);
    memory_free(runner->decoder);
    session_free(runner->session);
    *runner = (Runner){0};
}

static const Tensor *in_type(Arena *arena, const Tensor *tensor, const Type *type)
{
    if (!type || type->element == tensor->type || !element_is_float(type->element) ||
        !element_is_float(tensor->type))
        return tensor;
    Tensor *converted = tensor_new(arena, type->element, tensor->rank, tensor->dims);
    for (size_t i = 0; converted && i < tensor->count; i++)
        tensor_set_real(converted, i, tensor_real(tensor, i));
    return converted;
}

static Status require_fit(const Tensor *tensor, const Port *port, size_t first_axis, Arena *arena,
                          Error *error)
{
    const Type *type = port->type;
    if (!type || type->kind != TYPE_TENSOR)
        return STATUS_OK;
    bool fits = type->element == tensor->type && (!type->has_shape || type->rank == tensor->rank);
    for (size_t i = first_axis; fits && type->has_shape && i < type->rank; i++)
        fits = !type->dims[i].has_value || type->dims[i].value < 0 ||
               type->dims[i].value == tensor->dims[i];
    if (fits)
        return STATUS_OK;
    Text shapes = {0};
    text_append_type(&shapes, type);
    text_append(&shapes, ", but the sample is ");
    text_append_tensor_type(&shapes, tensor);
    const char *both = text_finish(&shapes, arena);
    TRY(arena_status(arena, error));
    return fail(error, STATUS_INVALID, "input '%s' is %s", port->value->name, both);
}

/* The number of samples that the model takes at once, if the sample has another; or 0. */
static int64_t batch_for(const Runner *runner, const Sample *sample)
{
    return runner->batch > 0 ? runner->batch : batch_unlike_pictures(runner->model, sample);
}

static Status adapt_inputs(TensorList *inputs, Arena *arena, const Runner *runner,
                           const Sample *sample, Error *error)
{
    *inputs = (TensorList){0};
    const PortList *ports = &runner->model->graph->inputs;
    TensorList normalized =
        pixels_normalize(arena, runner->model, &runner->images, &sample->inputs);
    TRY(arena_status(arena, error));
    const TensorList *given = &normalized;
    for (size_t i = 0; i < ports->count; i++) {
        const Value *value = ports->items[i].value;
        const Tensor *tensor = tensors_find(given, value->name);
        if (!tensor && !value->initializer && inputs->count < given->count)
            tensor = given->items[inputs->count].tensor;
        if (!tensor)
            continue;
        tensor = in_type(arena, tensor, ports->items[i].type);
        VECTOR_PUSH(arena, inputs, (NamedTensor){value->name, tensor});
        TRY(arena_status(arena, error));
        TRY(require_fit(tensor, &ports->items[i], batch_for(runner, sample) > 0, arena, error));
    }
    return STATUS_OK;
}

Status runner_sample(Sample *own, Arena *arena, const Runner *runner, const Sample *sample,
                     Error *error)
{
    *own = *sample;
    TensorList inputs;
    if (!runner->other_form || sample->index >= dataset_count(runner->other_form) ||
        adapt_inputs(&inputs, arena, runner, sample, error) != STATUS_INVALID)
        return arena_status(arena, error);
    Sample other;
    TRY(dataset_load(&other, arena, runner->other_form, sample->index, error));
    if (other.pictures.count > 0 && other.pictures.count == sample->pictures.count &&
        same_string(other.pictures.items->path, sample->pictures.items->path))
        *own = other;
    return STATUS_OK;
}

static Status all_inputs(TensorList *inputs, Arena *arena, const Runner *runner,
                         const Sample *sample, Error *error)
{
    Sample own;
    TRY(runner_sample(&own, arena, runner, sample, error));
    return adapt_inputs(inputs, arena, runner, &own, error);
}

Status runner_feed(TensorList *inputs, Arena *arena, const Runner *runner, const Sample *sample,
                   Error *error)
{
    TRY(all_inputs(inputs, arena, runner, sample, error));
    if (batch_for(runner, sample) > 0)
        *inputs = batch_of(arena, inputs, 0, batch_for(runner, sample));
    return arena_status(arena, error);
}

static Status run_alone(Results *results, const Runner *runner, const Sample *sample, Error *error)
{
    *results = (Results){0};
    Arena arena = {0};
    TensorList inputs;
    int64_t batch = batch_for(runner, sample);
    Status status = all_inputs(&inputs, &arena, runner, sample, error);
    if (status == STATUS_OK && batch > 0)
        status =
            session_run_in_batches(results, runner->session, runner->model, batch, &inputs, error);
    else if (status == STATUS_OK)
        status = session_run(results, runner->session, &inputs, error);
    if (status == STATUS_OK)
        status = results_join_sequences(results, error);
    if (status == STATUS_OK && runner->covers_padding) {
        padding_cover(&results->outputs, &results->arena, &inputs);
        status = arena_status(&results->arena, error);
    }
    /* An output may be an input passed through, which must then outlive this arena. */
    for (size_t i = 0; status == STATUS_OK && i < results->outputs.count; i++) {
        const Tensor **output = &results->outputs.items[i].tensor;
        if (*output && runner->model->graph->outputs.items[i].value->is_input) {
            *output = tensor_copy(&results->arena, *output);
            status = arena_status(&results->arena, error);
        }
    }
    arena_free(&arena);
    return blame(runner, status, error);
}

Status decoder_run(Results *results, Arena *arena, const Runner *decoder, const Sample *sample,
                   const TensorList *outputs, Error *error)
{
    Sample raw = {.index = sample->index, .name = sample->name, .pictures = sample->pictures};
    for (size_t i = 0; i < outputs->count; i++)
        if (outputs->items[i].tensor)
            VECTOR_PUSH(arena, &raw.inputs, outputs->items[i]);
    for (size_t i = 0; i < sample->inputs.count; i++)
        VECTOR_PUSH(arena, &raw.inputs, sample->inputs.items[i]);
    TRY(arena_status(arena, error));
    return run_alone(results, decoder, &raw, error);
}

Status runner_run(Results *results, const Runner *runner, const Sample *sample, Error *error)
{
    if (!runner->decoder)
        return run_alone(results, runner, sample, error);
    *results = (Results){0};
    Arena arena = {0};
    Results raw;
    Status status = run_alone(&raw, runner, sample, error);
    if (status == STATUS_OK)
        status = decoder_run(results, &arena, runner->decoder, sample, &raw.outputs, error);
    results_free(&raw);
    arena_free(&arena);
    return status;
}
