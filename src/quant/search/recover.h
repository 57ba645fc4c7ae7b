/* Giving the most harmful layers more precision, with a bounded number of candidates. */
#ifndef QUANT_SEARCH_RECOVER_H
#define QUANT_SEARCH_RECOVER_H

#include "quant/search/trade.h"

typedef struct {
    const Evaluator *evaluator; /* on the samples that steer; a few of them rank the layers */
    double goal;
    Arena *arena;         /* for the details of fidelities */
    TradeTable *trade;    /* gains a row for each candidate that is measured on all of them */
    bool suspects_ranges; /* only samples that calibration did not see have failed */
    double minimum;       /* of the verdict; the goal lies a margin above it */
} Recovery;

typedef struct {
    bool is_replaced; /* perhaps by one that does no better on the samples that steer */
    size_t spared;    /* layers, those of an earlier search included */
} Recovered;

/*
 * Replaces a measured candidate that is below the goal with one that reaches it. That spares as few
 * layers as the search can find, each as little as it can: with a range found at run time, with
 * only its weights rounded, or in float. If none reaches the goal, layers are spared only as far as
 * that clearly helps, or reaches the minimum. What the candidate spares already stays spared.
 */
Status recover(Recovered *outcome, Candidate *best, const Recovery *recovery, Error *error);

#endif
