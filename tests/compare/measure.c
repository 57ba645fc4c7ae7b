#include "tests/compare/measure.h"

#include "tests/support/test.h"

RunSetup open_setup(const Model *model, const DataOptions *options)
{
    RunSetup setup = {.workers.threads = 1};
    Dataset *dataset;
    assert_ok(runtime_open(&setup.runtime, NULL, &test_error));
    assert_ok(dataset_open(&dataset, model, options, &test_error));
    setup.samples = all_samples(dataset);
    return setup;
}

RunSetup noise_setup(const Model *model, size_t samples)
{
    return open_setup(model, &(DataOptions){.random = true, .limit = samples});
}

void close_setup(RunSetup *setup)
{
    dataset_free(setup->samples.dataset);
    runtime_free(setup->runtime);
}

Fidelity measure_on(const RunSetup *setup, const Model *model, const Model *candidate)
{
    Reference *reference;
    Fidelity fidelity;
    assert_ok(reference_record(&reference, setup, model, &test_error));
    assert_ok(fidelity_measure(&fidelity, &test_arena, setup, reference, candidate, &test_error));
    reference_free(reference);
    return fidelity;
}

Fidelity measure(const Model *model, const Model *candidate)
{
    RunSetup setup = noise_setup(model, 8);
    Fidelity fidelity = measure_on(&setup, model, candidate);
    close_setup(&setup);
    return fidelity;
}

Verdict usual_verdict(Fidelity fidelity)
{
    fidelity.is_on_noise = false;
    return verdict_decide(&test_arena, &fidelity, DEFAULT_FIDELITY, NULL);
}
