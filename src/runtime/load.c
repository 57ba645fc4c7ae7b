/* Hands a model in memory to ONNX Runtime. */
#include <unistd.h>

#include "base/path.h"
#include "base/scratch_file.h"
#include "io/io.h"
#include "runtime/ort.h"

typedef struct {
    bool is_unaided;
    Arena arena;
    Text bytes;
    ValueList detached;
    OrtValue **weights; /* one for each of `detached` */
} Load;

static Status attach_weights(Load *load, const Runtime *runtime, OrtSessionOptions *options,
                             Error *error)
{
    size_t count = load->detached.count;
    const char **names = ARENA_ARRAY(&load->arena, const char *, count);
    load->weights = ARENA_ARRAY(&load->arena, OrtValue *, count);
    if (!names || !load->weights)
        return fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        const Value *value = load->detached.items[i];
        names[i] = value->name;
        TRY(ort_wrap(&load->weights[i], &load->arena, runtime, value->initializer, error));
    }
    ORT_TRY(runtime,
            AddExternalInitializers(options, names, (const OrtValue *const *)load->weights, count));
    return STATUS_OK;
}

static bool has_half_default(const Graph *graph)
{
    for (size_t i = 0; i < graph->inputs.count; i++) {
        const Tensor *stored = graph->inputs.items[i].value->initializer;
        if (stored && stored->type == ELEMENT_FLOAT16)
            return true;
    }
    return false;
}

/* The runtime copies what it is given twice, so this takes a third less memory. */
static Status create_from_file(OrtSession **session, Load *load, const Runtime *runtime,
                               const OrtSessionOptions *options, Error *error)
{
    int descriptor;
    TRY(scratch_file_open(&descriptor, error));
    Status status = scratch_file_append(descriptor, load->bytes.data, load->bytes.length, error);
    text_free(&load->bytes);
    DescriptorPath path = descriptor_path(descriptor);
    if (status == STATUS_OK)
        status = ort_check(
            runtime, runtime->api->CreateSession(runtime->environment, path.text, options, session),
            error);
    close(descriptor);
    return status;
}

static Status create(OrtSession **session, Load *load, const Runtime *runtime, const Model *model,
                     OrtSessionOptions *options, Error *error)
{
    TRY(model_encode(&load->bytes, &load->detached, &load->arena, model, error));
    if (load->detached.count > 0)
        TRY(attach_weights(load, runtime, options, error));
    else if (load->is_unaided)
        return create_from_file(session, load, runtime, options, error);
    /* In ONNX Runtime 1.24 this optimizer crashes on a float16 weight that is also an input. */
    if (!load->is_unaided && has_half_default(model->graph))
        ORT_TRY(runtime, AddSessionConfigEntry(options, "optimization.disable_specified_optimizers",
                                               "FuseFp16InitializerToFp32NodeTransformer"));
    OrtStatus *result = runtime->api->CreateSessionFromArray(runtime->environment, load->bytes.data,
                                                             load->bytes.length, options, session);
    if (ort_check(runtime, result, error) == STATUS_OK)
        return STATUS_OK;
    return error_prefix(error, "cannot load %s", *model->path ? model->path : "the model");
}

Status ort_load(OrtSession **session, const Runtime *runtime, const Model *model,
                OrtSessionOptions *options, bool is_unaided, Error *error)
{
    Load load = {.is_unaided = is_unaided};
    Status status = create(session, &load, runtime, model, options, error);
    for (size_t i = 0; load.weights && i < load.detached.count; i++) {
        const Tensor *weight = load.detached.items[i]->initializer;
        runtime->api->ReleaseValue(load.weights[i]);
        tensor_release(weight, 0, weight->count);
    }
    text_free(&load.bytes);
    arena_free(&load.arena);
    return status;
}
