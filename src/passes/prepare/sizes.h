/* Fixing the sizes of a model's inputs. */
#ifndef PASSES_PREPARE_SIZES_H
#define PASSES_PREPARE_SIZES_H

#include "ir/model.h"

/* NAME=SIZE,...: a shape for --input, a single size for --dim. */
typedef struct {
    const char *name;
    size_t count;
    const Dimension *sizes;
} SizeSetting;

typedef VECTOR(SizeSetting) SizeSettings;

typedef struct {
    SizeSettings inputs, dims;
} SizeOptions;

static inline bool sizes_are_given(const SizeOptions *options)
{
    return options->inputs.count > 0 || options->dims.count > 0;
}

/*
 * Changes the declared types. A size that has a name is fixed wherever that name is declared. If a
 * number is replaced, the declared shapes of the outputs and of inner values are opened up.
 */
Status sizes_apply(Model *model, const SizeOptions *options, Error *error);

/* These two are asked first. What to do if the sizes fail, where they replace fixed ones; or NULL.
 */
const char *sizes_advice(const Model *model, const SizeOptions *options);
/* Refuses sizes at which a model would run only since its input is as large as before. */
Status sizes_refuse_coincidences(const Model *model, const SizeOptions *options, Error *error);

/* All of the above, and declares every inferred type. Sizes at which it cannot run are refused. */
Status model_fix_sizes(Model *model, const SizeOptions *sizes, Error *error);

#endif
