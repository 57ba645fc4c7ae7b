/* Choosing the preprocessing. */
#ifndef DATA_IMAGE_ASSUME_H
#define DATA_IMAGE_ASSUME_H

#include "data/image/preprocess.h"
#include "data/inputs.h"

bool input_takes_images(const Input *input);

/* What the options leave open comes from the input's shape, the metadata, and then a preset. */
Status preprocessing_choose(Preprocessing *preprocessing, Arena *arena, const Model *model,
                            const Input *input, const ImageOptions *options, Error *error);
/* Printable: each choice, and where it came from. */
const char *preprocessing_story(Arena *arena, const Preprocessing *preprocessing);

#endif
