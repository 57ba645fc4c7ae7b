/* Execution providers other than the CPU. */
#include <strings.h>

#include "runtime/ort.h"

static const char suffix[] = "ExecutionProvider";

/* "cuda" and "CUDAExecutionProvider" both name the latter. */
static Status find_provider(const char **found, Arena *arena, const Runtime *runtime,
                            const char *name, Error *error)
{
    char **names;
    int count;
    ORT_TRY(runtime, GetAvailableProviders(&names, &count));
    Text available = {0};
    *found = NULL;
    for (int i = 0; i < count; i++) {
        const char *end = strstr(names[i], suffix);
        const char *stem =
            arena_strndup(arena, names[i], end ? (size_t)(end - names[i]) : strlen(names[i]));
        if (strcasecmp(name, stem) == 0 || strcasecmp(name, names[i]) == 0)
            *found = stem;
        text_printf(&available, "%s%s", i > 0 ? ", " : "", stem);
    }
    const char *list = text_finish(&available, arena);
    ORT_TRY(runtime, ReleaseAvailableProviders(names, count));
    TRY(arena_status(arena, error));
    if (*found)
        return STATUS_OK;
    error_set(error, STATUS_UNSUPPORTED, "ONNX Runtime %s has no provider '%s', only %s",
              runtime->version, name, list);
    error_hint(error, "give a build that has it with --runtime");
    return STATUS_UNSUPPORTED;
}

static Status add_cuda(OrtSessionOptions *options, const Runtime *runtime, Error *error)
{
    OrtCUDAProviderOptionsV2 *cuda;
    ORT_TRY(runtime, CreateCUDAProviderOptions(&cuda));
    OrtStatus *result = runtime->api->SessionOptionsAppendExecutionProvider_CUDA_V2(options, cuda);
    runtime->api->ReleaseCUDAProviderOptions(cuda);
    return ort_check(runtime, result, error);
}

static Status add_tensorrt(OrtSessionOptions *options, const Runtime *runtime, Error *error)
{
    OrtTensorRTProviderOptionsV2 *tensorrt;
    ORT_TRY(runtime, CreateTensorRTProviderOptions(&tensorrt));
    OrtStatus *result =
        runtime->api->SessionOptionsAppendExecutionProvider_TensorRT_V2(options, tensorrt);
    runtime->api->ReleaseTensorRTProviderOptions(tensorrt);
    return ort_check(runtime, result, error);
}

static Status add(OrtSessionOptions *options, Arena *arena, const Runtime *runtime,
                  const char *name, Error *error)
{
    const char *provider;
    TRY(find_provider(&provider, arena, runtime, name, error));
    if (same_string(provider, "CPU"))
        return STATUS_OK;
    if (same_string(provider, "CUDA"))
        return add_cuda(options, runtime, error);
    if (same_string(provider, "Tensorrt"))
        return add_tensorrt(options, runtime, error);
    /* The API spells this one in capitals, unlike its own list. */
    if (same_string(provider, "Xnnpack"))
        provider = "XNNPACK";
    ORT_TRY(runtime, SessionOptionsAppendExecutionProvider(options, provider, NULL, NULL, 0));
    return STATUS_OK;
}

Status ort_add_provider(OrtSessionOptions *options, const Runtime *runtime, const char *name,
                        Error *error)
{
    Arena arena = {0};
    Status status = add(options, &arena, runtime, name, error);
    arena_free(&arena);
    return status;
}
