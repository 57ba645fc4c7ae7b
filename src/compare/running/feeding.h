/* The same samples for two models, which may take them in different forms. */
#ifndef COMPARE_RUNNING_FEEDING_H
#define COMPARE_RUNNING_FEEDING_H

#include "data/dataset.h"

/* A quantized model remembers how it was fed, which its float original does not. */
void feeding_share_preprocessing(Model *reference, const Model *candidate);

/*
 * `*stand_in` is NULL unless the candidate takes the images of `samples` in another form or size.
 * It is then the model, and `options`, with which the samples were opened, become the options, for
 * a dataset of the candidate's own. Free it whether or not this succeeds.
 */
Status feeding_other_form(Model **stand_in, DataOptions *options, Dataset *samples,
                          const Model *candidate, Error *error);

#endif
