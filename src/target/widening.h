/* A node that refuses an input's type, but means the same in a wider one that it takes. */
#ifndef TARGET_WIDENING_H
#define TARGET_WIDENING_H

#include "infer/signature.h"

typedef struct {
    const Parameter *parameter; /* of the first input that is refused */
    ElementType from, to;
} Widening;

/*
 * Finds a float16 operand that the operator does not allow, as converters leave them, or integers
 * and bools that are only moved or compared, and for which ONNX Runtime has no kernel.
 */
bool widening_find(Widening *widening, const Facts *facts, const Node *node);

/* Whether an input or an output of that parameter changes its type too. Accepts NULL. */
bool widening_covers(const Widening *widening, const Parameter *parameter);

#endif
