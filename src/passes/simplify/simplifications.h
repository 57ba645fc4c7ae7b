/* The passes that make a graph smaller. Each has a file of its name. */
#ifndef PASSES_SIMPLIFY_SIMPLIFICATIONS_H
#define PASSES_SIMPLIFY_SIMPLIFICATIONS_H

#include "passes/pass.h"

extern const Pass cast_chains_pass;
extern const Pass common_subexpressions_pass;
extern const Pass concat_chains_pass;
extern const Pass constant_branches_pass;
extern const Pass constant_targets_pass;
extern const Pass equal_initializers_pass;
extern const Pass flat_products_pass;
extern const Pass fold_arithmetic_pass;
extern const Pass fold_batch_norm_pass;
extern const Pass fold_constants_pass;
extern const Pass fold_pads_pass;
extern const Pass fold_shapes_pass;
extern const Pass kept_axes_pass;
extern const Pass no_ops_pass;
extern const Pass reshape_chains_pass;
extern const Pass slice_chains_pass;
extern const Pass transpose_chains_pass;

#endif
