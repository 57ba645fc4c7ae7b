/* What onnx-run found, and its two ways of saying it. */
#ifndef TOOLS_RUN_REPORT_H
#define TOOLS_RUN_REPORT_H

#include "debug/extract.h"
#include "debug/profile.h"
#include "tools/cli/runtime_options.h"

/* Of the time, above which conversions are worth a word. */
#define NOTABLE_SHARE 0.1

typedef struct {
    const Model *model;
    const Dataset *dataset;
    const char *runtime_version;
    const Diagnosis *diagnosis;
    const Extraction *extraction;
    const Profile *profile; /* or NULL */
    StringList commands;    /* to run next; printable */
} RunReport;

/* NULL for a fault of loading. Not yet printable. */
static inline const char *report_failing_sample(const RunReport *report)
{
    const Symptom *symptom = &report->diagnosis->inspection.symptom;
    return symptom->is_at_load ? NULL : dataset_sample_name(report->dataset, symptom->sample);
}

StringList next_commands(Arena *arena, const RunReport *report, const DataOptions *data,
                         const RuntimeOptions *runtime, double seconds);

void text_append_run(Text *text, Arena *arena, const RunReport *report);
Status text_append_run_json(Text *text, Arena *arena, const RunReport *report, Error *error);

#endif
