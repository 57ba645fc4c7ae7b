/*
 * Reading a model's outputs while it runs. Each is shown as soon as it is computed, and its memory
 * is then reused, so watching every tensor of a model takes no more memory than running it.
 */
#ifndef RUNTIME_TAPS_H
#define RUNTIME_TAPS_H

#include "runtime/runtime.h"

typedef struct Taps Taps;

/* `output` is the tensor's place among the model's outputs. The tensor dies with the call. */
typedef Status TapReader(void *user, size_t output, const Tensor *tensor, Error *error);

/*
 * Rewrites the model, whose outputs must be tensors, listed in the order of their nodes. The
 * `inner` values of its subgraphs are shown too, each time that they are computed. They are
 * numbered on from the outputs. A removed one is passed over.
 */
Status taps_open(Taps **taps, Runtime *runtime, Model *model, const ValueList *inner,
                 const SessionOptions *options, Error *error);
/* Accepts NULL. */
void taps_free(Taps *taps);

/* Shows no strings, and nothing after the reader has failed. Threads may run at once. */
Status taps_run(const Taps *taps, const TensorList *inputs, TapReader *reader, void *user,
                Error *error);

#endif
