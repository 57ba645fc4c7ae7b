#include "tests/quant/run.h"

#include <math.h>

#include "base/random.h"
#include "ir/check.h"
#include "ir/query.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"

Runtime *runtime;
Dataset *dataset;
QuantResult result;

void tear_down(void)
{
    quant_result_free(&result);
    dataset_free(dataset);
    runtime_free(runtime);
    dataset = NULL;
    runtime = NULL;
}

Status try_quantizing(const Model *model, QuantOptions options)
{
    tear_down();
    assert_ok(runtime_open(&runtime, NULL, &test_error));
    assert_ok(
        dataset_open(&dataset, model, &(DataOptions){.random = true, .limit = 8}, &test_error));
    QuantSources sources = {.runtime = runtime, .dataset = dataset, .workers.threads = 1};
    return quantize(&result, model, &options, &sources, &test_error);
}

const Model *quantized(const char *statements, QuantOptions options)
{
    Model *model = sketch("%s; output y float32", statements);
    assert_ok(try_quantizing(model, options));
    assert_ok(model_check(result.model, &test_error));
    return model;
}

QuantOptions for_target(const char *name)
{
    QuantOptions options = {0};
    assert_ok(target_find(&options.target, name, &test_error));
    return options;
}

typedef struct {
    const Model *model;
    QuantOptions options;
    const char *statistics;
} SavedRun;

static Status quantize_again(Text *summary, void *user, Error *error)
{
    SavedRun *run = user;
    QuantResult again;
    Status status = quantize(&again, run->model, &run->options,
                             &(QuantSources){.saved = {&run->statistics, 1, 1}}, error);
    if (status == STATUS_OK)
        text_printf(summary, "%zu bytes", (size_t)again.quantized_bytes);
    quant_result_free(&again);
    return status;
}

void assert_quantizing_survives_faults(const Model *model, QuantOptions options)
{
    SavedRun run = {model, options, test_path("statistics")};
    QuantSources sources = {runtime, dataset, .save_path = run.statistics};
    size_t samples;
    assert_ok(quantize_statistics(&samples, model, &options, &sources, &test_error));
    assert_survives_allocation_faults(quantize_again, &run);
}

double decibels(void)
{
    return -20 * log10(1 - result.fidelity.value);
}

size_t node_count(const char *op_type)
{
    size_t count = 0;
    FOR_EACH_NODE(node, result.model->graph)
        count += node_is(node, op_type);
    return count;
}

static const Tensor *noise_for(const Model *model)
{
    const Type *type = model->graph->inputs.items[0].type;
    int64_t dims[MAX_RANK];
    for (size_t i = 0; i < type->rank; i++)
        dims[i] = type->dims[i].value;
    Tensor *tensor = tensor_new(&test_arena, ELEMENT_FLOAT, type->rank, dims);
    Random random = {1};
    for (size_t i = 0; i < tensor->count; i++)
        tensor_set_real(tensor, i, random_normal(&random));
    return tensor;
}

const Tensor *run_on_noise(const Model *model)
{
    Runtime *library;
    Session *session;
    Results results;
    TensorList inputs = {0};
    VECTOR_PUSH(&test_arena, &inputs, (NamedTensor){"x", noise_for(model)});
    assert_ok(runtime_open(&library, NULL, &test_error));
    assert_ok(session_open(&session, library, model, &(SessionOptions){.threads = 1}, &test_error));
    assert_ok(session_run(&results, session, &inputs, &test_error));
    const Tensor *output = tensor_copy(&test_arena, results.outputs.items[0].tensor);
    results_free(&results);
    session_free(session);
    runtime_free(library);
    return output;
}

void assert_near(const Tensor *expected, const Tensor *actual, double tolerance)
{
    ck_assert(tensor_same_shape(expected, actual));
    for (size_t i = 0; i < expected->count; i++)
        ck_assert_double_eq_tol(tensor_real(actual, i), tensor_real(expected, i), tolerance);
}
