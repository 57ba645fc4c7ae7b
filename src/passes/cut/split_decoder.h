/* Parting a model's learned layers from the arithmetic that decodes their outputs. */
#ifndef PASSES_CUT_SPLIT_DECODER_H
#define PASSES_CUT_SPLIT_DECODER_H

#include "passes/pass.h"

/*
 * Ends a pruned model at its last learned layers, with their biases and activation functions. The
 * decoder takes those outputs by name, and any input of the model that it reads itself; its own
 * outputs are the original's. Free it in any case.
 */
Status model_split_decoder(Model **decoder, Model *model, ChangeLog *log, Error *error);

#endif
