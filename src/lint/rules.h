/* Every rule, each defined in the file of its name under lint/rules. */
#ifndef LINT_RULES_H
#define LINT_RULES_H

#include "lint/lint.h"

/* The specification */
extern const Rule undefined_value_rule;
extern const Rule duplicate_name_rule;
extern const Rule cycle_rule;
extern const Rule unsorted_nodes_rule;
extern const Rule unknown_operator_rule;
extern const Rule operator_signature_rule;
extern const Rule tensor_data_rule;
extern const Rule external_data_rule;
extern const Rule shape_conflict_rule;
extern const Rule declared_shape_rule;
extern const Rule duplicate_opset_rule;
extern const Rule old_opset_rule;
extern const Rule ir_version_rule;

/* Running a valid model */
extern const Rule new_opset_rule;
extern const Rule missing_kernel_rule;
extern const Rule optimizer_fault_rule;
extern const Rule dilated_same_padding_rule;
extern const Rule miscounted_average_rule;
extern const Rule external_shape_rule;
extern const Rule false_dynamic_size_rule;
extern const Rule too_few_elements_rule;
extern const Rule training_mode_rule;

/* Quantizing a float model */
extern const Rule mixed_range_rule;
extern const Rule reduce_over_empty_rule;
extern const Rule data_dependent_shape_rule;
extern const Rule float_shape_operand_rule;
extern const Rule scalar_tensor_rule;
extern const Rule empty_initializer_rule;
extern const Rule empty_concat_input_rule;
extern const Rule unused_initializer_rule;
extern const Rule dead_node_rule;
extern const Rule extreme_constant_rule;
extern const Rule non_finite_weight_rule;
extern const Rule hidden_weight_rule;
extern const Rule initializer_as_input_rule;
extern const Rule shared_parameter_rule;
extern const Rule dead_channel_rule;
extern const Rule uneven_channels_rule;
extern const Rule gemm_scaling_rule;
extern const Rule half_precision_rule;
extern const Rule wide_softmax_rule;
extern const Rule outlier_constant_rule;

/* A model that is already quantized */
extern const Rule already_quantized_rule;
extern const Rule crushed_range_rule;
extern const Rule quantized_shape_operand_rule;
extern const Rule bad_scale_rule;
extern const Rule saturating_weights_rule;
extern const Rule unfused_kernel_rule;

/* Targets */
extern const Rule target_rejects_rule;
extern const Rule target_float_rule;

#endif
