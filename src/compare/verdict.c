#include "compare/verdict.h"

#include <math.h>

#define DETECTOR_BAR 0.8
#define CLASSIFIER_BAR 0.9
#define TENSOR_BAR 0.8
#define BLIND_DETECTOR_BAR 0.5
/* Agreement that is counted, not summed, moves by about one over the root of the count. */
#define CHANCE_ALLOWANCE 0.8
#define LOWEST_BAR 0.3

static double default_minimum(const Fidelity *fidelity)
{
    if (fidelity->metric == &metric_tensor)
        return fidelity->detects_nothing ? BLIND_DETECTOR_BAR : TENSOR_BAR;
    double bar = fidelity->metric == &metric_boxes ? DETECTOR_BAR : CLASSIFIER_BAR;
    bar -= CHANCE_ALLOWANCE / sqrt((double)MAX(fidelity->evidence, 1));
    return fmax(round(100 * bar) / 100, LOWEST_BAR);
}

Verdict verdict_decide(const Fidelity *fidelity, double minimum)
{
    if (minimum == DEFAULT_FIDELITY)
        minimum = default_minimum(fidelity);
    if (fidelity->value < minimum)
        return (Verdict){OUTCOME_FAILED, minimum};
    if (fidelity->evidence == 0)
        return (Verdict){OUTCOME_NO_EVIDENCE, minimum};
    return (Verdict){minimum > 0 ? OUTCOME_PASSED : OUTCOME_NOT_MEASURED, minimum};
}
