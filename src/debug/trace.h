/* Watching every tensor of one run without the optimizer, to see where a fault begins. */
#ifndef DEBUG_TRACE_H
#define DEBUG_TRACE_H

#include "debug/isolation.h"
#include "debug/origin.h"
#include "infer/facts.h"

/*
 * The model is sorted. `symptom` is what this run showed: a failed run, a crash or outputs that
 * are not finite; it is a fault of loading if the model cannot be watched.
 */
Status model_trace(Origin *origin, Symptom *symptom, Arena *arena, const Sandbox *sandbox,
                   const Model *model, const Facts *facts, const TensorList *inputs, Error *error);

/* The same in this process, for a model that is known to run. */
Status model_trace_here(Origin *origin, Arena *arena, Runtime *runtime, const Model *model,
                        const Facts *facts, const TensorList *inputs, Error *error);

#endif
