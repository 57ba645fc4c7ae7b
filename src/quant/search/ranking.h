/* Which layers harm a model most, by measuring a bounded number of candidates on a few samples. */
#ifndef QUANT_SEARCH_RANKING_H
#define QUANT_SEARCH_RANKING_H

#include "quant/search/candidate.h"

/* Sorts some of the first candidate's layers, the most harmful first. The rest keep their form. */
Status rank_layers(NodeList *layers, const Candidate *first, const Evaluator *evaluator,
                   Error *error);

#endif
