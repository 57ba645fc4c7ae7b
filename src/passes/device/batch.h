/* Giving a model another batch, also where it was traced with one size. */
#ifndef PASSES_DEVICE_BATCH_H
#define PASSES_DEVICE_BATCH_H

#include "passes/pass.h"

enum { DYNAMIC_BATCH = -1, LARGEST_BATCH = 4096 };

/*
 * The batch is the first axis of every input that has axes. Where the model takes any batch
 * already, this sets it and `*traced` is 0. Otherwise the inputs are left with the one batch that
 * works, `*traced`, for model_rebatch.
 */
Status model_settle_batch(int64_t *traced, Model *model, int64_t batch, ChangeLog *log,
                          Error *error);

/*
 * For a pruned model. Follows the batch through every node, proving that each sample is treated
 * alone and as before, and rewrites the sizes that hold it; or names the node that prevents that.
 */
Status model_rebatch(Model *model, int64_t traced, int64_t batch, ChangeLog *log, Error *error);

/* Declares the first axis of the inputs, and nothing else. */
void model_declare_batch(Model *model, int64_t batch);

#endif
