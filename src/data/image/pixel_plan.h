/* --pixel-input: which normalization moves into the model, and what is left for its caller. */
#ifndef DATA_IMAGE_PIXEL_PLAN_H
#define DATA_IMAGE_PIXEL_PLAN_H

#include "data/options.h"
#include "passes/device/pixel_input.h"

typedef struct {
    ImageInputs inputs;
    ImageOptions remaining;  /* the resizing and the order of channels */
    const char *assumptions; /* printable: each choice and where it came from */
} PixelPlan;

/* For every float input that images fit. A normalization that would be a guess is refused. */
Status pixel_plan_make(PixelPlan *plan, Arena *arena, const Model *model, const ImageOptions *given,
                       Error *error);
/* Notes in the rewritten model's metadata how it is fed from now on. */
Status pixel_plan_record(Model *model, const PixelPlan *plan, Arena *arena, Error *error);

#endif
