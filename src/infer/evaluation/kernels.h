/*
 * The functions that compute constants, and what they are written with.
 *
 * A kernel takes the types and shapes of its results from inference, but trusts them no further
 * than it has checked them against its operands. It returns false for whatever it cannot compute.
 */
#ifndef INFER_EVALUATION_KERNELS_H
#define INFER_EVALUATION_KERNELS_H

#include "infer/facts.h"
#include "ir/attribute.h"
#include "ir/query.h"

struct Evaluation {
    const Node *node;
    Arena *arena;
    const Tensor *const *inputs; /* all sound */
    const Fact *const *shapes;
    const Tensor **outputs;
};

typedef bool Kernel(Evaluation *evaluation);

/* Integers from an input or an attribute. */
typedef struct {
    bool given;
    size_t count;
    int64_t items[2 * MAX_RANK];
} Arguments;

/* NULL when omitted. */
const Tensor *operand(const Evaluation *evaluation, size_t index);
/* NULL also unless it holds numbers, and no uint64 that an int64 cannot hold. */
const Tensor *numeric_operand(const Evaluation *evaluation, size_t index);
/* NULL also unless it holds integers. */
const Tensor *index_operand(const Evaluation *evaluation, size_t index);
/* From the input if it is there, otherwise from the attribute, whose name may be NULL. */
bool read_arguments(Arguments *arguments, const Evaluation *evaluation, size_t index,
                    const char *attribute);

/* A zeroed output of the inferred type and shape, or NULL. */
Tensor *result_new(Evaluation *evaluation, size_t index);
/* The same, if elements of `source` can be copied into it. Accepts NULL. */
Tensor *result_like(Evaluation *evaluation, size_t index, const Tensor *source);

/* Counts a negative position from the end. False when it is out of range. */
bool resolve_position(size_t *position, int64_t given, size_t count);
/* The product of the sizes from axis `first` up to, but not including, `end`. */
size_t span_of(const Tensor *tensor, size_t first, size_t end);
/* Whether it is a number that an element of this integer type can hold, once truncated. */
bool fits_integer(double value, ElementType type);
/* Whether doubles hold every integer up to that magnitude. */
bool is_exact_as_double(double value);
bool holds_nan(const Tensor *tensor);
/* Between tensors of one type, whose elements are whole bytes. */
void copy_elements(Tensor *to, size_t to_index, const Tensor *from, size_t from_index,
                   size_t count);

/* unary.c */
Kernel evaluate_unary, evaluate_is_nan, evaluate_is_inf, evaluate_clip, evaluate_cast;

/* binary.c */
Kernel evaluate_binary, evaluate_where;

/* generate.c */
Kernel evaluate_constant, evaluate_constant_of_shape, evaluate_shape, evaluate_size;
Kernel evaluate_range, evaluate_eye_like, evaluate_one_hot, evaluate_non_zero;

/* arrange.c */
Kernel evaluate_reshape, evaluate_transpose, evaluate_expand, evaluate_tile, evaluate_slice;
Kernel evaluate_split, evaluate_concat, evaluate_trilu;

/* pad.c */
Kernel evaluate_pad;

/* gather.c */
Kernel evaluate_gather, evaluate_gather_elements, evaluate_gather_nd;
Kernel evaluate_scatter_elements, evaluate_scatter_nd;

/* reduce.c */
Kernel evaluate_reduce, evaluate_arg_reduce, evaluate_cum_sum;

/* product.c */
Kernel evaluate_matmul, evaluate_einsum;

#endif
