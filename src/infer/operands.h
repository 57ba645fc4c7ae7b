/* Axes and other integer parameters, which one opset gives as attributes and another as inputs. */
#ifndef INFER_OPERANDS_H
#define INFER_OPERANDS_H

#include "infer/facts.h"

typedef struct {
    bool is_known; /* true for an omitted one, which has no items */
    size_t count;
    int64_t items[MAX_RANK];
} IntOperand;

/* From the input if the node has it, otherwise from the attribute, which may be NULL. */
IntOperand int_operand(const Facts *facts, const Node *node, size_t index, const char *attribute);

/* Counts from the front. False if the rank is not known or the axis is out of range. */
bool fact_axis(size_t *index, const Fact *fact, int64_t axis);

/* Where a Slice begins that takes neighbours along that axis, of known size, and cuts no other. */
bool slice_start(size_t *start, const Facts *facts, const Node *node, size_t axis);

#endif
