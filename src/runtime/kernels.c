/* Asks ONNX Runtime what it made of a model, by having it save the graph after fusing. */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "io/io.h"
#include "ir/query.h"
#include "runtime/ort.h"

static Status save_with(OrtSessionOptions *options, const Runtime *runtime, const Model *model,
                        const char *path, Error *error)
{
    /* The last level only changes layouts, and renames the operators for them. */
    ORT_TRY(runtime, SetSessionGraphOptimizationLevel(options, ORT_ENABLE_EXTENDED));
    ORT_TRY(runtime, SetIntraOpNumThreads(options, 1));
    ORT_TRY(runtime, SetOptimizedModelFilePath(options, path));
    OrtSession *session;
    TRY(ort_load(&session, runtime, model, options, error));
    runtime->api->ReleaseSession(session);
    return STATUS_OK;
}

static Status list_through(StringList *kernels, Arena *arena, const Runtime *runtime,
                           const Model *model, const char *path, Error *error)
{
    OrtSessionOptions *options;
    ORT_TRY(runtime, CreateSessionOptions(&options));
    Status status = save_with(options, runtime, model, path, error);
    runtime->api->ReleaseSessionOptions(options);
    TRY(status);
    Model *fused;
    TRY(model_read(&fused, path, error));
    FOR_EACH_NODE_DEEP(node, fused->graph)
        VECTOR_PUSH(arena, kernels, arena_strdup(arena, node->op_type));
    model_free(fused);
    return arena_status(arena, error);
}

Status runtime_list_kernels(StringList *kernels, Arena *arena, Runtime *runtime, const Model *model,
                            Error *error)
{
    /* A file in memory leaves nothing behind, however the process ends. */
    int descriptor = memfd_create("fused", MFD_CLOEXEC);
    if (descriptor < 0)
        return fail_errno(error, "cannot make a temporary file");
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    Status status = list_through(kernels, arena, runtime, model, path, error);
    close(descriptor);
    return status;
}
