/* Fusions that the runtime gets wrong and that ort_optimizer.h does not know, found by trial. */
#ifndef QUANT_ORT_FAULTY_FUSIONS_H
#define QUANT_ORT_FAULTY_FUSIONS_H

#include "compare/running/runner.h"
#include "quant/options.h"

/*
 * The few pairs to keep apart so that a default session computes what the model says. None if it
 * does already, or if no such pairs help. Only memory can fail it.
 */
Status find_faulty_fusions(OperatorPairs *pairs, Arena *arena, const RunSetup *setup,
                           const Model *model, Error *error);

/* Puts a Sum of one input on each float between such a pair of operators. */
Status model_keep_apart(Model *model, const OperatorPairs *pairs, Error *error);

#endif
