#include "tests/quant/run.h"

#include <math.h>

#include "ir/check.h"
#include "ir/query.h"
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

const Model *quantized(const char *statements, QuantOptions options)
{
    tear_down();
    Model *model = sketch("%s; output y float32", statements);
    assert_ok(runtime_open(&runtime, NULL, &test_error));
    assert_ok(
        dataset_open(&dataset, model, &(DataOptions){.random = true, .limit = 8}, &test_error));
    QuantSources sources = {.runtime = runtime, .dataset = dataset, .workers.threads = 1};
    assert_ok(quantize(&result, model, &options, &sources, &test_error));
    assert_ok(model_check(result.model, &test_error));
    return model;
}

QuantOptions for_target(const char *name)
{
    QuantOptions options = {0};
    assert_ok(target_find(&options.target, name, &test_error));
    return options;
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
