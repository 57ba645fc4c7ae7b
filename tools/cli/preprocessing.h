/* Finding the preprocessing, for the tools whose verdict rests on it. */
#ifndef TOOLS_CLI_PREPROCESSING_H
#define TOOLS_CLI_PREPROCESSING_H

#include "base/json.h"
#include "data/dataset.h"
#include "tools/cli/options.h"

/* As data_open, but what is only assumed of the pixels is first tried on the model. */
Status data_open_tried(Dataset **dataset, const Command *command, const Model *model,
                       const DataOptions *options, Runtime *runtime, size_t threads, Error *error);

/* Adds "preprocessing", which is null without images. Accepts a NULL dataset. */
void json_add_preprocessing(Json *json, json_t *root, const Dataset *dataset);

#endif
