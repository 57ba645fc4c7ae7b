/* Finding a reference's tensors in a quantized or rewritten model. */
#ifndef COMPARE_LAYERS_MATCHING_H
#define COMPARE_LAYERS_MATCHING_H

#include "analysis/flow/quantized.h"
#include "compare/layers/factors.h"

typedef struct {
    Value *value;          /* of the candidate's main graph; NULL when there is no match */
    const Node *quantizer; /* the Q or the kernel whose encoding it has, if it holds integers */
    const ChannelFactors *factors; /* by which it is larger, or NULL */
} MatchedTensor;

/*
 * By the id of a reference's value. Names decide first, with the endings that quantizers add, then
 * the place in the graph. NULL if the arena fails.
 */
const MatchedTensor *tensors_match(Arena *arena, const Model *reference, const Model *candidate);

/* In a clone of the candidate: a value that holds the match's real numbers, without any factors. */
Value *matched_expose(Model *clone, const MatchedTensor *match);

#endif
