/* Lowering the version of ONNX's own domain, for compilers that read only old ones. */
#ifndef PASSES_OPSET_LOWER_H
#define PASSES_OPSET_LOWER_H

#include "passes/opset/steps.h"
#include "passes/pass.h"

/* Converts down to the context's opset, a version at a time, or names the node that prevents it. */
extern const Pass lower_opset_pass;

/*
 * Rewrites the node for the version before `conversion->source`; nodes that it adds must be valid
 * there. Returns why it cannot, with the node as the subject, or NULL. What a signature would
 * refuse needs no answer here.
 */
typedef const char *Lowering(const Conversion *conversion);

typedef struct {
    int version;         /* that brought the change */
    const char *op_type; /* NULL ends a list */
    Lowering *lower;
} LoweringStep;

/* Operators that changed their form, and operators that are spelled out in older ones. */
extern const LoweringStep older_forms[], expansions[];

#endif
