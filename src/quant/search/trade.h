/* What recovery's candidates gain in fidelity, and what they pay for it. */
#ifndef QUANT_SEARCH_TRADE_H
#define QUANT_SEARCH_TRADE_H

#include "quant/result.h"
#include "quant/search/candidate.h"

/* For each candidate that was measured on all the steering samples. */
Status trade_add(TradeTable *trade, Arena *arena, const Candidate *candidate, Error *error);

/* A few rows, by rising fidelity: the first, the last as the chosen, and those that none beats. */
Status trade_select(TradeTable *shown, Arena *arena, const TradeTable *tried, Error *error);

#endif
