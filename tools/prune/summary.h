/* What onnx-prune prints. */
#ifndef TOOLS_PRUNE_SUMMARY_H
#define TOOLS_PRUNE_SUMMARY_H

#include "passes/pass.h"

typedef struct {
    size_t nodes, initializers; /* counting subgraphs */
    uint64_t bytes;
} Census;

Status census_take(Census *census, const Model *model, Error *error);

/* Every change, or for each pass their number and the first. */
void text_append_changes(Text *text, const ChangeLog *log, bool lists_all);
/* "425 -> 318 nodes, 127 -> 150 initializers, 12.7 MB -> 12.6 MB" */
void text_append_censuses(Text *text, const Census *before, const Census *after);
void text_append_passes(Text *text);

#endif
