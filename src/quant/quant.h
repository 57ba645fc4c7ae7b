/* From a float model and samples to a quantized model that has been measured. */
#ifndef QUANT_QUANT_H
#define QUANT_QUANT_H

#include "quant/calibrate/statistics.h"
#include "quant/result.h"

/* Where the work gets its samples and statistics, and what runs the models. */
typedef struct {
    Runtime *runtime; /* needed with a dataset; without one, float16 tries noise on it */
    Dataset *dataset; /* without one, nothing is calibrated or verified */
    Workers workers;
    const char *provider;  /* for calibration; verification is always on the CPU */
    StringList saved;      /* files of statistics, which then replace calibration */
    const char *save_path; /* where to write the statistics, or NULL */
    Shard shard;           /* zeroed, all the samples */
    Scoring scoring;
    bool measures_latency;
    bool lists_tensors; /* in the result, which takes another pass over the statistics */
} QuantSources;

/* `model` is not changed. Free the result whether or not this succeeds. */
Status quantize(QuantResult *result, const Model *model, const QuantOptions *options,
                const QuantSources *sources, Error *error);

/* Only calibrates or merges, and writes the statistics. Counts the samples that they rest on. */
Status quantize_statistics(size_t *samples, const Model *model, const QuantOptions *options,
                           const QuantSources *sources, Error *error);

#endif
