/* The reports of onnx-quant and onnx-diff, which show measurements. */
#ifndef HTML_REPORTS_H
#define HTML_REPORTS_H

#include "compare/diff.h"
#include "quant/result.h"

typedef struct {
    const char *path;  /* of the report */
    bool shows_images; /* and the names of samples. Folders never show: a page is passed on. */
    Dataset *dataset;  /* that the models were measured on; NULL if they were not run */
} ReportOptions;

/* The error by layer of a quantized model. Zeroed, it was not measured. */
typedef struct {
    LayerComparison comparison;
    bool has_failed;
} ReportLayers;

/* `output` is where the quantized model went. */
Status html_quant_report(const ReportOptions *options, const Model *model,
                         const QuantResult *result, const ReportLayers *layers, const char *output,
                         Error *error);

/* `has_minimum` is whether the user named the minimum. Layers are shown if `diff` has them. */
Status html_diff_report(const ReportOptions *options, const Model *candidate, const Diff *diff,
                        bool has_minimum, Error *error);

#endif
