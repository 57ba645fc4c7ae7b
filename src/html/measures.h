/* The sections that show measurements. */
#ifndef HTML_MEASURES_H
#define HTML_MEASURES_H

#include "html/page.h"
#include "html/reports.h"

/* "31.4 dB", or "exact". */
const char *page_decibels(Page *page, double decibels);

/* Lacks the tool and the subject. `remark` follows "on 32 samples". */
Headline outcome_headline(Page *page, const ReportOptions *options, const Verdict *verdict,
                          const Fidelity *fidelity, const char *remark);
/* Two figures. */
void page_add_gains(Page *page, uint64_t bytes_before, uint64_t bytes_after,
                    const Latency *latency);
void page_add_warnings(Page *page, const StringList *warnings);
/* The notes, and a table if there are several scores. */
void page_add_scores(Page *page, const Fidelity *fidelity);

/* The error of each output, or of each part of one. */
void page_add_outputs(Page *page, const Fidelity *fidelity);
/* A chart in the order of running, and a table. */
void page_add_layers(Page *page, const LayerComparison *comparison);

/* Histograms of the tensors that rounding harms most, and a table of all. */
void page_add_ranges(Page *page, const QuantizedTensorList *tensors);

/* For a detector, with both models' detections side by side under their `names`. */
Status page_add_worst_samples(Page *page, const ReportOptions *options, const Fidelity *fidelity,
                              const char *const names[SIDES], Error *error);

#endif
