/* Tensors without elements, and the nodes that they break. */
#ifndef ANALYSIS_VALUES_EMPTINESS_H
#define ANALYSIS_VALUES_EMPTINESS_H

#include "infer/facts.h"

/* Whether that input of a Concat never has elements. */
bool concat_input_is_empty(const Facts *facts, const Node *concat, size_t index);
/* Also that the result is the same without it: it adds nothing on the axis, and another stays. */
bool concat_input_is_needless(const Facts *facts, const Node *concat, size_t index);

/* Whether an empty tensor is a legal way to give that input no value, as for Resize's roi. */
bool input_accepts_placeholder(const Node *node, size_t index);

/*
 * For a reduction that has no answer without elements: a bit for each reduced axis of its input
 * that is 0, or that the contents of a tensor can make 0. Otherwise, or if the axes are not known,
 * 0.
 */
uint64_t reduction_empty_axes(const Facts *facts, const Node *node);
/* Whether one more element, of minus or plus infinity, cures it: a float ReduceMax or ReduceMin. */
bool reduction_can_be_guarded(const Facts *facts, const Node *node);

/* Whether the contents of a tensor can leave this one without elements. */
bool fact_can_run_empty(const Fact *fact);

#endif
