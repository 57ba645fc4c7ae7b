/* A model that runs on the outputs of another, so that a raw head is judged by what it means. */
#ifndef COMPARE_RUNNING_DECODER_H
#define COMPARE_RUNNING_DECODER_H

#include "ir/model.h"

/* Whether each input of the decoder is an output of the body, or else one of its inputs. */
bool decoder_follows(const Model *decoder, const Model *body);

/*
 * Makes the decoder stand for the pair: it passes on the outputs that it does not read, so that all
 * are judged, and it takes over the body's metadata. Fails unless it follows the body, which must
 * outlive it.
 */
Status decoder_attach(Model *decoder, const Model *body, Error *error);

#endif
