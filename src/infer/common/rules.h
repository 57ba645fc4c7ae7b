/* Inference for the common operators. Each function serves every version from opset 7 on. */
#ifndef INFER_COMMON_RULES_H
#define INFER_COMMON_RULES_H

#include "infer/rule.h"

/* elementwise.c */
InferFunction infer_unary;      /* output 0 has the type and shape of input 0 */
InferFunction infer_predicate;  /* the same shape, as bool: IsNaN, IsInf */
InferFunction infer_identity;   /* of any kind of value, with its contents */
InferFunction infer_arithmetic; /* all inputs broadcast, with the type of input 0 */
InferFunction infer_comparison; /* all inputs broadcast, as bool; also And, Or, Xor */
InferFunction infer_where;
InferFunction infer_cast;
InferFunction infer_cast_like;
InferFunction infer_quantize_linear;
InferFunction infer_dequantize_linear;
InferFunction infer_dynamic_quantize_linear;

/* generate.c */
InferFunction infer_constant_node;
InferFunction infer_constant_of_shape;
InferFunction infer_shape_node;
InferFunction infer_size;
InferFunction infer_range;

/* reshape.c */
InferFunction infer_reshape;
InferFunction infer_flatten;
InferFunction infer_squeeze;
InferFunction infer_unsqueeze;

/* arrange.c */
InferFunction infer_transpose;
InferFunction infer_concat;
InferFunction infer_split;
InferFunction infer_expand;
InferFunction infer_tile;
InferFunction infer_pad;

/* slice.c */
InferFunction infer_slice;

/* gather.c */
InferFunction infer_gather;
InferFunction infer_gather_elements;
InferFunction infer_gather_nd;
InferFunction infer_scatter; /* Scatter, ScatterElements, ScatterND */

/* resize.c */
InferFunction infer_resize; /* and Upsample */

/* window.c */
InferFunction infer_conv;
InferFunction infer_conv_transpose;
InferFunction infer_pool;        /* MaxPool, AveragePool, LpPool */
InferFunction infer_global_pool; /* and their Global kin */

/* For the integer and fused forms, whose operands lie elsewhere. */
Shape infer_conv_shape(Inference *in, size_t data, size_t weight);
Shape infer_pool_shape(Inference *in, const Shape *data);

/* product.c */
InferFunction infer_gemm, infer_stacked_gemm;
InferFunction infer_matmul;

Shape infer_gemm_shape(Inference *in, size_t left, size_t right);
Shape infer_matmul_shape(Inference *in, const Shape *left, const Shape *right);

/* reduce.c */
InferFunction infer_reduce;     /* every Reduce operator */
InferFunction infer_arg_reduce; /* ArgMax, ArgMin */
InferFunction infer_top_k;
InferFunction infer_non_zero;
InferFunction infer_non_max_suppression;

/* branch.c and loop.c. Calls of model-local functions need no row: the engine finds them. */
InferFunction infer_if;
InferFunction infer_loop;
InferFunction infer_scan;

#endif
