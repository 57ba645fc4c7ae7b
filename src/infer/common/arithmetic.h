/* Elementwise operators applied to symbolic elements. */
#ifndef INFER_COMMON_ARITHMETIC_H
#define INFER_COMMON_ARITHMETIC_H

#include "infer/rule.h"

/* Each gives output 0, whose type and shape are set, its contents if they can be known. */
void flow_unary(Inference *in);
void flow_binary(Inference *in);
void flow_where(Inference *in);
void flow_cast(Inference *in, ElementType to);

#endif
