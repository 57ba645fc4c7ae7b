/* Keeping a model's metadata true when its inputs or outputs are edited. */
#ifndef PASSES_METADATA_H
#define PASSES_METADATA_H

#include "ir/model.h"

/* Metadata under this key, the options that say how images were fed, is what later runs assume. */
#define PREPROCESSING_KEY "onnx_preflight.preprocessing"

/* Follows Ultralytics' `task` in a cut model, which Ultralytics then refuses and cannot misread. */
#define PART_OF_TASK "-part"

/* What a model took and gave. It lives in that model's arena. */
typedef struct {
    const char *input; /* the first that must be fed, or NULL */
    const Type *input_type;
    StringList outputs;
    int64_t opset;
} Interface;

Interface interface_of(Model *model);

/*
 * Brings Ultralytics' keys and the recorded preprocessing in line with a model that had the
 * interface `before`. What can no longer be known is removed, and the rest is left as it is.
 */
Status metadata_follow(Model *model, const Interface *before, Error *error);

/* What a user must tell Ultralytics about a resized model, since no metadata can; or NULL. */
const char *metadata_caveat(Model *model);

#endif
