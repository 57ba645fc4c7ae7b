/* Returns to float what another quantizer should have left alone, without data or float model. */
#ifndef PASSES_HANDOVER_RESCUE_H
#define PASSES_HANDOVER_RESCUE_H

#include "passes/pass.h"

/*
 * Changes the outputs. Needs a sorted model, runs once, and leaves dead nodes and Identities for
 * the other passes. Its warnings say what could not be recovered.
 */
extern const Pass rescue_pass;

#endif
