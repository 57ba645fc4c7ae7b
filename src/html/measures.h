/* The sections that show measurements. */
#ifndef HTML_MEASURES_H
#define HTML_MEASURES_H

#include "html/page.h"
#include "html/reports.h"

/* "31.4 dB", or "exact". */
const char *page_decibels(Page *page, double decibels);
const char *page_milliseconds(Page *page, double seconds);

Tone verdict_tone(const Verdict *verdict);
const char *verdict_headline(Page *page, const Verdict *verdict, const Fidelity *fidelity);
/* What it measures, ending in "on 32 samples". */
const char *fidelity_explanation(Page *page, const Fidelity *fidelity);

/* The error of each output, or of each part of one. */
void page_add_outputs(Page *page, const Fidelity *fidelity);
/* A chart in the order of running, and a table. */
void page_add_layers(Page *page, const LayerComparison *comparison);

/* Histograms of the tensors that rounding harms most, and a table of all. */
void page_add_ranges(Page *page, const QuantizedTensorList *tensors);

/* A few images with both models' detections side by side. Nothing unless they are detectors. */
Status page_add_detections(Page *page, const ReportOptions *options, const Fidelity *fidelity,
                           const char *reference_name, const char *candidate_name, Error *error);

#endif
