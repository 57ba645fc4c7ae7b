/* The reports of onnx-quant and onnx-diff, which show measurements. */
#ifndef HTML_REPORTS_H
#define HTML_REPORTS_H

#include "compare/diff.h"
#include "quant/result.h"

typedef struct {
    const char *path; /* of the report */
    bool omits_images;
    const Bench *bench; /* what the models were measured with; NULL if they were not run */
} ReportOptions;

/*
 * `output` is where the quantized model went. This compares the two models layer by layer, on the
 * first few of the bench's samples.
 */
Status html_quant_report(const ReportOptions *options, const Model *model,
                         const QuantResult *result, const char *output, Error *error);

/* `bar` is the least fidelity that passes, or 0 for the usual one. Layers are shown if `diff` has
 * them. */
Status html_diff_report(const ReportOptions *options, const Model *candidate, const Diff *diff,
                        double bar, Error *error);

#endif
