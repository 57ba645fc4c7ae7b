/*
 * On x86, ONNX Runtime computes a Conv's maps in blocks of channels, and would move each back to be
 * observed. Calibration runs the runtime's own graph instead, and reads the maps where they lie.
 */
#ifndef QUANT_CALIBRATE_BLOCKS_H
#define QUANT_CALIBRATE_BLOCKS_H

#include "quant/prepared.h"
#include "runtime/runtime.h"

typedef struct {
    Model *model; /* with the inputs and outputs of the one that it was made from; or NULL */
    size_t lanes; /* channels in a block */
} BlockedModel;

/* Making one takes as long as loading the model again. */
bool blocks_save_time(const PreparedModel *prepared, size_t samples);

/* From a part of the prepared model. There is none unless the runtime has blocks that we know. */
Status blocked_model_make(BlockedModel *blocked, Runtime *runtime, const Model *part,
                          const PreparedModel *prepared, Error *error);

#endif
