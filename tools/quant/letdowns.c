/* A result may be faithful and still not worth having. */
#include "compare/gains.h"
#include "tools/quant/summary.h"

static const double hardly_smaller = 0.9;
/* The whole spread must lie below this, or the noise of a busy machine would raise alarms. */
static const double plainly_slower = 0.9;
/* Below these, the file is mostly graph and the run mostly overhead, whatever is done. */
static const uint64_t least_bytes = 32 << 10;
static const double least_seconds = 1e-4;

static void warn_of_size(QuantResult *result)
{
    if (result->float_bytes < least_bytes ||
        (double)result->quantized_bytes <= hardly_smaller * (double)result->float_bytes)
        return;
    quant_warn(result, "the result is %s than the original: %s",
               result->quantized_bytes > result->float_bytes ? "larger" : "hardly smaller",
               2 * result->integer_layers < result->layers
                   ? "most of its layers stayed float"
                   : "little of the file is weights that could be rounded");
}

/* The time on this CPU says nothing of float16, or of a target with kernels of its own. */
static void warn_of_speed(QuantResult *result)
{
    const Latency *latency = &result->latency;
    if (latency->seconds[REFERENCE] >= least_seconds && result->options.target->has_mlas_kernels &&
        form_has_integers(result->options.form) && latency->high < plainly_slower)
        quant_warn(result,
                   "the result is %s than the original on this CPU; time both on your device "
                   "before you choose",
                   speed_words(&result->arena, latency));
}

void summary_add_letdowns(QuantResult *result)
{
    warn_of_size(result);
    warn_of_speed(result);
}
