/* The same samples for two models, which may take them in different forms. */
#ifndef COMPARE_FEEDING_H
#define COMPARE_FEEDING_H

#include "data/dataset.h"

/* A quantized model remembers how it was fed, which its float original does not. */
void feeding_share_preprocessing(Model *reference, const Model *candidate);

/*
 * Whether the candidate takes the images of `samples` in another form than the reference. If so,
 * `options`, with which the samples were opened, become those for a dataset of its own.
 */
bool feeding_needs_other_form(DataOptions *options, const Dataset *samples, const Model *reference,
                              const Model *candidate);

#endif
