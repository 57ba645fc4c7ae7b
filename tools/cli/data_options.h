/* --data and the options of preprocessing. Both groups take one DataOptions as their settings. */
#ifndef TOOLS_CLI_DATA_OPTIONS_H
#define TOOLS_CLI_DATA_OPTIONS_H

#include "data/dataset.h"
#include "tools/cli/options.h"

extern const Option data_options[];  /* "Data": --data, --limit, --split, --random-data */
extern const Option image_options[]; /* "Images": --preset, --size, --resize, --mean and so on */

/* Says on stderr how images are fed, and warns of what is doubtful, such as --random-data. */
void data_announce(const Command *command, const Dataset *dataset, const DataOptions *options);
/* dataset_open_quantizing, and then that. */
Status data_open(Dataset **dataset, const Command *command, const Model *model,
                 const DataOptions *options, Error *error);

/* Call it after the work: names and counts the damaged files on stderr. Accepts NULL. */
void data_warn_skipped(const Command *command, const Dataset *dataset);

#endif
