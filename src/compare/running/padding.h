/* What a model computes for the padding of a sequence is never read, so it must not be scored. */
#ifndef COMPARE_RUNNING_PADDING_H
#define COMPARE_RUNNING_PADDING_H

#include "runtime/runtime.h"

/*
 * If one of the inputs is an attention mask, each output with an axis of its tokens gets real
 * tokens' values in place of the padding's. The shapes stay as they are, so no metric needs to
 * know.
 */
void padding_cover(TensorList *outputs, Arena *arena, const TensorList *inputs);

#endif
