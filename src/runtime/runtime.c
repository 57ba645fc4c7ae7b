/* Finding and loading ONNX Runtime. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "runtime/find.h"
#include "runtime/ort.h"

Status ort_check(const Runtime *runtime, OrtStatus *result, Error *error)
{
    if (!result)
        return STATUS_OK;
    const char *message = runtime->api->GetErrorMessage(result);
    size_t length = strlen(message);
    while (length > 0 && strchr(" \n", message[length - 1]))
        length--;
    error_set(error, STATUS_UNSUPPORTED, "ONNX Runtime %s: %.*s", runtime->version, (int)length,
              message);
    if (strstr(message, "bad_alloc") || strstr(message, "Failed to allocate memory"))
        error_hint(error, "memory ran out; fewer --threads, or smaller inputs, need less");
    runtime->api->ReleaseStatus(result);
    return STATUS_UNSUPPORTED;
}

/* For a bare name, a file in the working folder comes before the loader's search. */
static void *open_chosen(const char *choice)
{
    char path[PATH_MAX];
    return runtime_library_open(realpath(choice, path) ? path : choice);
}

static Status find_library(Runtime *runtime, const char *choice, Error *error)
{
    if (!choice)
        choice = getenv("ONNX_PREFLIGHT_RUNTIME");
    bool is_chosen = choice && *choice;
    runtime->library = is_chosen ? open_chosen(choice) : runtime_library_find();
    if (runtime->library)
        return STATUS_OK;
    error_set(error, STATUS_IO, "cannot load ONNX Runtime: %s",
              is_chosen ? dlerror() : RUNTIME_LIBRARY_NAME " is not installed");
    error_hint(error, "beside the wheel, run 'pip install onnxruntime'; or give the path of the "
                      "library with --runtime or ONNX_PREFLIGHT_RUNTIME");
    return STATUS_IO;
}

static Status find_api(Runtime *runtime, Error *error)
{
    const OrtApiBase *(*get_base)(void);
    void *symbol = dlsym(runtime->library, "OrtGetApiBase");
    if (!symbol)
        return fail(error, STATUS_INVALID, "the library is not ONNX Runtime: %s", dlerror());
    memcpy(&get_base, &symbol, sizeof get_base);
    runtime->version = get_base()->GetVersionString();
    runtime->api = get_base()->GetApi(API_VERSION);
    if (!runtime->api)
        return fail(error, STATUS_UNSUPPORTED, "ONNX Runtime %s is older than 1.%d",
                    runtime->version, API_VERSION);
    return STATUS_OK;
}

/* Failures come back as statuses; the log would only repeat them, unescaped. */
static void discard_log(void *user, OrtLoggingLevel level, const char *category, const char *id,
                        const char *place, const char *message)
{
    (void)user, (void)level, (void)category, (void)id, (void)place, (void)message;
}

static Status start(Runtime *runtime, const char *library, Error *error)
{
    /* DisableTelemetryEvents alone comes too late for the start-up event. */
    setenv("ORT_DISABLE_TELEMETRY", "1", 0);
    TRY(find_library(runtime, library, error));
    TRY(find_api(runtime, error));
    ORT_TRY(runtime, CreateEnvWithCustomLogger(discard_log, NULL, ORT_LOGGING_LEVEL_FATAL,
                                               PACKAGE_NAME, &runtime->environment));
    ORT_TRY(runtime, DisableTelemetryEvents(runtime->environment));
    ORT_TRY(runtime, CreateCpuMemoryInfo(OrtDeviceAllocator, OrtMemTypeDefault, &runtime->memory));
    return STATUS_OK;
}

Status runtime_open(Runtime **runtime, const char *library, Error *error)
{
    *runtime = memory_new(1, sizeof **runtime);
    if (!*runtime)
        return fail_memory(error);
    Status status = start(*runtime, library, error);
    if (status != STATUS_OK) {
        runtime_free(*runtime);
        *runtime = NULL;
    }
    return status;
}

const char *runtime_version(const Runtime *runtime)
{
    return runtime->version;
}

/* The library stays loaded: its threads and static destructors do not survive dlclose. */
void runtime_free(Runtime *runtime)
{
    if (runtime && runtime->memory)
        runtime->api->ReleaseMemoryInfo(runtime->memory);
    if (runtime && runtime->environment)
        runtime->api->ReleaseEnv(runtime->environment);
    memory_free(runtime);
}
