/* What onnx-prune prints. */
#ifndef TOOLS_PRUNE_SUMMARY_H
#define TOOLS_PRUNE_SUMMARY_H

#include "compare/equality/verify.h"
#include "data/image/pixel_plan.h"
#include "tools/prune/settings.h"

typedef struct {
    size_t nodes, initializers; /* counting subgraphs */
    uint64_t bytes;
} ModelSize;

Status model_size_measure(ModelSize *size, const Model *model, Error *error);

typedef struct {
    const Settings *settings;
    const char *path;
    const Model *model;
    const PipelineResult *result;
    PixelPlan pixels;
    ModelSize before, after;
    Verification verification; /* zeroed unless it ran */
    bool is_verified, verified_on_noise;
    bool is_written;
} Summary;

void text_append_summary(Text *text, const Summary *summary);
Status text_append_summary_json(Text *text, const Summary *summary, Error *error);
void text_append_passes(Text *text);

#endif
