/*
 * Hides what must stay float from ONNX Runtime's quantizer, which does not look inside an If.
 * A runtime inlines an If whose condition is constant, so the shield costs nothing there.
 */
#ifndef PASSES_HANDOVER_SHIELD_H
#define PASSES_HANDOVER_SHIELD_H

#include "passes/pass.h"

/* Runs last, on a sorted model. One that already has a shield is left as it is. */
extern const Pass shield_pass;

#endif
