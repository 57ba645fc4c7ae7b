/*
 * The files of one run. A tool adds every output, then names each input as it opens it, all before
 * the work begins. No output may replace an input, another output, or a file of another kind.
 */
#ifndef TOOLS_CLI_OUTPUTS_H
#define TOOLS_CLI_OUTPUTS_H

#include "data/dataset.h"
#include "io/file_kind.h"
#include "tools/cli/options.h"

/* Set `command`, in whose arena the rest lives. */
typedef struct {
    Command *command;
    StringList paths, models;
    Table taken; /* by followed path */
} Outputs;

/* Also fails now if the file could not be written later. A NULL path is no output. */
Status outputs_add(Outputs *outputs, const char *path, FileKind kind, Error *error);
/* Makes the folder if it is absent, no more readable than the model. Then add the files in it. */
Status outputs_make_folder(const char *path, const Model *model, Error *error);

Status outputs_spare_file(const Outputs *outputs, const char *path, Error *error);
/*
 * The model and its side files. Only the output `in_place`, or NULL, may replace the model. From
 * here on, no file that the process creates is more readable than these.
 */
Status outputs_spare_model(const Outputs *outputs, const Model *model, const char *in_place,
                           Error *error);
/* Accepts NULL. */
Status outputs_spare_data(const Outputs *outputs, const Dataset *dataset, Error *error);

/* model_write, with a warning if the side file could not have its usual name. */
Status outputs_write_model(const Outputs *outputs, const Model *model, const char *path,
                           Error *error);

Status outputs_refuse_input(const char *path, Error *error);

#endif
