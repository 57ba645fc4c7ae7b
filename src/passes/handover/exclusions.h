/* The nodes that another quantizer must be told to leave in float. */
#ifndef PASSES_HANDOVER_EXCLUSIONS_H
#define PASSES_HANDOVER_EXCLUSIONS_H

#include "passes/pass.h"

/*
 * Appends the JSON document of --exclusions, for the model that is then written to `model_path`.
 * A listed node whose name is empty, repeated or not UTF-8 is renamed first, so this comes after
 * every pass and before the model is saved. What a shield hides needs no exclusion.
 */
Status model_list_exclusions(Text *json, Model *model, const char *model_path, ChangeLog *log,
                             Error *error);

#endif
