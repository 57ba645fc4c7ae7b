/* What recovery's candidates gain in fidelity, and what they pay for it. */
#ifndef QUANT_SEARCH_TRADE_H
#define QUANT_SEARCH_TRADE_H

#include "quant/result.h"
#include "quant/search/candidate.h"

/* For each candidate that was measured on all the steering samples. */
Status trade_add(TradeTable *trade, Arena *arena, const Candidate *candidate, Error *error);

/* Leaves a few rows, by rising fidelity: the first, the chosen, and those that no other beats. */
Status trade_finish(TradeTable *trade, Arena *arena, const Candidate *chosen, Error *error);

#endif
