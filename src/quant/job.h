/* What the stages of one quantization hand to each other. */
#ifndef QUANT_JOB_H
#define QUANT_JOB_H

#include "quant/calibrate/split.h"
#include "quant/quant.h"
#include "quant/search/candidate.h"

typedef struct {
    const Model *model;
    const QuantSources *sources;
    QuantOptions options;
    bool ends_at_statistics;
    PreparedModel prepared;
    SampleSplit split;
    SampleSet steering; /* empty until they are needed */
    Evaluator evaluator;
    Candidate candidate; /* the best so far */
    TradeTable tried;    /* by recovery, in that order */
    /* Where all samples calibrate: the same from half of them, for the cross-check. */
    PreparedModel half; /* shares all but its statistics */
    Candidate half_candidate;
    QuantResult *result;
} QuantJob;

RunSetup job_setup(const QuantJob *job, SampleSet samples, const char *stage);

#endif
