/* Asks ONNX Runtime what it made of a model, by having it save the graph after fusing. */
#include "io/io.h"
#include "ir/query.h"
#include "runtime/ort.h"
#include "tests/quant/run.h"

static Status save_fused(OrtSessionOptions *options, const char *path, Error *error)
{
    /* The last level only changes layouts, and renames the operators for them. */
    ORT_TRY(runtime, SetSessionGraphOptimizationLevel(options, ORT_ENABLE_EXTENDED));
    ORT_TRY(runtime, SetIntraOpNumThreads(options, 1));
    ORT_TRY(runtime, SetOptimizedModelFilePath(options, path));
    OrtSession *session;
    TRY(ort_load(&session, runtime, result.model, options, false, error));
    runtime->api->ReleaseSession(session);
    return STATUS_OK;
}

size_t kernel_count(const char *op_type)
{
    const char *path = test_path("fused.onnx");
    OrtSessionOptions *options;
    assert_ok(ort_check(runtime, runtime->api->CreateSessionOptions(&options), &test_error));
    assert_ok(save_fused(options, path, &test_error));
    runtime->api->ReleaseSessionOptions(options);

    Model *fused;
    assert_ok(model_read(&fused, path, &test_error));
    size_t count = 0;
    FOR_EACH_NODE_DEEP(node, fused->graph)
        count += same_string(node->op_type, op_type);
    model_free(fused);
    return count;
}
