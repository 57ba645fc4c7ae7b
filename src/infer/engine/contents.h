/* The symbolic elements of small tensors, as rules pass them from inputs to outputs. */
#ifndef INFER_ENGINE_CONTENTS_H
#define INFER_ENGINE_CONTENTS_H

#include "infer/rule.h"

/*
 * Integers have the denominator 1. A float whose denominator is not a power of two was rounded,
 * and serves only for rounding it to an integer. Sizes that pass through float32 are taken to stay
 * below 2^24, where its arithmetic on them is exact.
 */
typedef struct {
    size_t count;
    Ratio items[MAX_ELEMENTS];
} Contents;

/* False unless it is small and has a static shape. Short integer lists get fresh symbols. */
bool infer_contents(Contents *contents, Inference *in, size_t input);
/* For an output that is set already. Ignored unless they fit its type and its static shape. */
void infer_output_contents(Inference *in, size_t output, const Contents *contents);
/* The output has the elements of the input, in the same order. */
void infer_pass_contents(Inference *in, size_t output, size_t input);

/* A strided view of a tensor, in elements. */
typedef struct {
    int64_t first;
    int64_t strides[MAX_RANK];
} ContentsView;

/* The plain view of a fact that has contents. */
ContentsView view_of(const Fact *fact);
/* The elements that the view gives for the static shape of an output. */
bool infer_viewed_contents(Contents *contents, Inference *in, size_t output, size_t input,
                           const ContentsView *view);
/* The elements of an input, broadcast to output 0. */
bool infer_broadcast_contents(Contents *contents, Inference *in, size_t input);

/* Whether the output is set, and could have contents. */
bool infer_output_is_small(Inference *in, size_t output);
/* The elements of an integer input with up to `most` of them, made of fresh symbols if need be. */
const Expr *const *infer_elements(Inference *in, size_t input, size_t most);

/* A fresh size that an input's contents decide, and we do not know them. `most` may be NULL. */
const Expr *infer_size_from(Inference *in, size_t input, const Expr *most);

bool ratio_from_real(Ratio *ratio, Inference *in, double value);
bool ratio_is_exact(Ratio ratio);

/* Over a common denominator, if both are exact. */
bool ratios_align(Ratio *a, Ratio *b);
/* In lowest terms, as far as the numerator shows. */
Ratio ratio_reduced(Ratio ratio);

/* NULL when the arena fails. */
Fact *infer_new_tensor(Inference *in, ElementType element, const Shape *shape);
/* Sets the symbolic elements to match. */
void fact_set_constant(Inference *in, Fact *fact, const Tensor *tensor);

#endif
