/* The passes that remove what breaks runtimes and quantizers. Each has a file of its name. */
#ifndef PASSES_REPAIR_REPAIRS_H
#define PASSES_REPAIR_REPAIRS_H

#include "passes/pass.h"

extern const Pass average_borders_pass;
extern const Pass constant_nodes_pass;
extern const Pass dead_nodes_pass;
extern const Pass declare_types_pass;
extern const Pass declared_shapes_pass;
extern const Pass empty_concat_inputs_pass;
extern const Pass empty_split_outputs_pass;
extern const Pass explicit_pads_pass;
extern const Pass external_shapes_pass;
extern const Pass freeze_initializers_pass;
extern const Pass gemm_scaling_pass;
extern const Pass guard_reductions_pass;
extern const Pass ir_version_pass;
extern const Pass merge_opsets_pass;
extern const Pass operand_types_pass;
extern const Pass optimizer_faults_pass;
extern const Pass sort_nodes_pass;
extern const Pass split_biases_pass;
extern const Pass unique_names_pass;
extern const Pass unused_initializers_pass;

/* Changes the stamp and reports that. */
void ir_version_set(PassContext *context, int64_t version);

#endif
