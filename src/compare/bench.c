#include "compare/bench.h"

Status bench_open_session(Session **session, const Bench *bench, const Model *model, Error *error)
{
    SessionOptions options = {bench->optimization, .threads = 1, .provider = bench->provider};
    return session_open(session, bench->runtime, model, &options, error);
}

Status runner_open(Runner *runner, const Bench *bench, const Model *model, Error *error)
{
    *runner = (Runner){.model = model};
    return bench_open_session(&runner->session, bench, model, error);
}

Status runner_open_threaded(Runner *runner, const Bench *bench, const Model *model, Error *error)
{
    *runner = (Runner){.model = model};
    SessionOptions options = {bench->optimization, workers_count(&bench->workers, SIZE_MAX),
                              bench->provider};
    return session_open(&runner->session, bench->runtime, model, &options, error);
}

void runner_close(Runner *runner)
{
    session_free(runner->session);
    runner->session = NULL;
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

static TensorList adapt_inputs(Arena *arena, const Model *model, const TensorList *given)
{
    TensorList inputs = {0};
    const PortList *ports = &model->graph->inputs;
    for (size_t i = 0; i < ports->count; i++) {
        const Value *value = ports->items[i].value;
        const Tensor *tensor = tensors_find(given, value->name);
        if (!tensor && !value->initializer && inputs.count < given->count)
            tensor = given->items[inputs.count].tensor;
        if (tensor)
            VECTOR_PUSH(arena, &inputs,
                        (NamedTensor){value->name, in_type(arena, tensor, ports->items[i].type)});
    }
    return inputs;
}

Status runner_run(Results *results, const Runner *runner, const Sample *sample, Error *error)
{
    *results = (Results){0};
    Arena arena = {0};
    TensorList inputs = adapt_inputs(&arena, runner->model, &sample->inputs);
    Status status = arena_status(&arena, error);
    if (status == STATUS_OK)
        status = session_run(results, runner->session, &inputs, error);
    /* An output may be an input passed through, which must then outlive this arena. */
    for (size_t i = 0; status == STATUS_OK && i < results->outputs.count; i++) {
        const Tensor **output = &results->outputs.items[i].tensor;
        if (*output && runner->model->graph->outputs.items[i].value->is_input) {
            *output = tensor_copy(&results->arena, *output);
            status = arena_status(&results->arena, error);
        }
    }
    arena_free(&arena);
    return status;
}
