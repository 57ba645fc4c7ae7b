/* Measuring a model against the float one's outputs on some samples. */
#ifndef QUANT_SEARCH_EVALUATOR_H
#define QUANT_SEARCH_EVALUATOR_H

#include "compare/fidelity.h"
#include "quant/prepared.h"

typedef struct {
    const PreparedModel *prepared;
    RunSetup setup;
    Arena arena;
    ValueList frontier; /* where running stops, when the model has an operator of another runtime */
    Model *original;    /* what the reference's outputs come from */
    bool is_repaired;   /* the user's own model does not run, so that is the prepared one */
    Reference *reference;
    const double *weights; /* of each score in the loss; NULL for equal ones */
} Evaluator;

/* Close the evaluator whether or not this succeeds. */
Status evaluator_open(Evaluator *evaluator, const Model *original, const PreparedModel *prepared,
                      const RunSetup *setup, Error *error);
/* After this, a copy whose setup has any of those samples can measure on them. */
Status evaluator_add_samples(Evaluator *evaluator, SampleSet samples, Error *error);
void evaluator_close(Evaluator *evaluator);

/* A clone of the prepared model or of a candidate, without what cannot run here. */
Status evaluator_runnable_part(Model **part, const Evaluator *evaluator, const Model *model,
                               Error *error);

#endif
