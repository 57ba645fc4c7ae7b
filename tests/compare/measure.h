/* Comparing two models in a test. These fail the test rather than return an error. */
#ifndef TESTS_COMPARE_MEASURE_H
#define TESTS_COMPARE_MEASURE_H

#include "compare/verdict.h"

RunSetup open_setup(const Model *model, const DataOptions *options);
RunSetup noise_setup(const Model *model, size_t samples);
void close_setup(RunSetup *setup);

Fidelity measure_on(const RunSetup *setup, const Model *model, const Model *candidate);
/* On 8 samples of noise. */
Fidelity measure(const Model *model, const Model *candidate);

/* Under the default settings, as if the noise had been real samples. */
Verdict usual_verdict(Fidelity fidelity);

#endif
