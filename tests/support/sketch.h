/*
 * Small models written as text, one statement a line (or separated by ';'):
 *
 *     opset 17                          the default; also `opset com.microsoft 1`, `ir 8`
 *     meta stride "32"
 *     input x float32[batch,4,8,?]      `float32[]` is 0-d; plain `float32` has no rank
 *     const w float32[4,4,1,1] ~0.3     seeded normal noise of that deviation
 *     const axes int64[2] 0 -1          or the elements; a single one fills the tensor
 *     a = Conv(x, w) strides=[2,2] group=1 auto_pad="VALID"
 *     up: b = Resize(a, _, scales)      `up:` names the node; `_` is an omitted input or output
 *     l, r = Split(b)                   an unnamed node is called after its first output: l_node
 *     g = com.microsoft.Gelu(l)
 *     k = Constant() value=float32[2] 1 2.5
 *     s = Elu(g) alpha=0.5              a float has a point; `to=int64` gives a type's number
 *     y = If(c) then_branch={ t = Relu(s); output t } else_branch={ e = Neg(s); output e }
 *     declare a float32[1,4,4,4]        value_info
 *     output y float32[?,2,8,8]         the type may be left out; also sequence<...>, optional<...>
 *     function local.Twice { input v; d = Add(v, v); output d }     `alpha=@gain` is a reference
 *
 * A name may be quoted. Nodes may be out of order, and names undefined or repeated.
 */
#ifndef TESTS_SUPPORT_SKETCH_H
#define TESTS_SUPPORT_SKETCH_H

#include "ir/model.h"

Status sketch_parse(Model **model, const char *source, Error *error);

/* For unit tests: these fail the test rather than return NULL. The model is freed after it. */
Model *sketch(const char *format, ...) PRINTF_LIKE(1);
Value *value_named(const Model *model, const char *name);
/* The node that produces the value of that name. */
Node *node_making(const Model *model, const char *name);
/* The operators in order, such as "Conv Relu If{Neg}{Abs}". */
const char *operators_of(const Model *model);

#endif
