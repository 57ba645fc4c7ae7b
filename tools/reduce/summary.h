/* What onnx-reduce tells its user. Unlike the files, this holds their names and paths. */
#ifndef TOOLS_REDUCE_SUMMARY_H
#define TOOLS_REDUCE_SUMMARY_H

#include "reduce/note.h"

typedef struct {
    const char *folder, *model, *inputs, *note;
} ReproducerPaths;

void text_append_reduction(Text *text, Arena *arena, const Reduction *reduction,
                           const ReproducerPaths *paths);
Status text_append_reduction_json(Text *text, Arena *arena, const Reduction *reduction,
                                  const ReproducerPaths *paths, Error *error);

#endif
