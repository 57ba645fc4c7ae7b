#include "lint/rules.h"

#include "base/suggest.h"

/* One a line, in the manual's order. */
static const Rule *const rules[] = {
    /* The specification */
    &undefined_value_rule,
    &duplicate_name_rule,
    &cycle_rule,
    &unsorted_nodes_rule,
    &unknown_operator_rule,
    &operator_signature_rule,
    &tensor_data_rule,
    &external_data_rule,
    &shape_conflict_rule,
    &declared_shape_rule,
    &duplicate_opset_rule,
    &old_opset_rule,
    &ir_version_rule,

    /* Running a valid model */
    &new_opset_rule,
    &missing_kernel_rule,
    &optimizer_fault_rule,
    &dilated_same_padding_rule,
    &miscounted_average_rule,
    &external_shape_rule,
    &false_dynamic_size_rule,
    &too_few_elements_rule,
    &training_mode_rule,

    /* Quantizing a float model */
    &mixed_range_rule,
    &reduce_over_empty_rule,
    &data_dependent_shape_rule,
    &float_shape_operand_rule,
    &scalar_tensor_rule,
    &empty_initializer_rule,
    &empty_concat_input_rule,
    &unused_initializer_rule,
    &dead_node_rule,
    &extreme_constant_rule,
    &non_finite_weight_rule,
    &hidden_weight_rule,
    &initializer_as_input_rule,
    &shared_parameter_rule,
    &dead_channel_rule,
    &uneven_channels_rule,
    &gemm_scaling_rule,
    &half_precision_rule,
    &wide_softmax_rule,
    &outlier_constant_rule,

    /* A model that is already quantized */
    &already_quantized_rule,
    &crushed_range_rule,
    &quantized_shape_operand_rule,
    &bad_scale_rule,
    &saturating_weights_rule,
    &unfused_kernel_rule,

    /* Targets */
    &target_rejects_rule,
    &target_float_rule,

    NULL,
};

const Rule *rule_at(size_t index)
{
    return index < COUNT_OF(rules) ? rules[index] : NULL;
}

Status rule_find(const Rule **rule, const char *name, Error *error)
{
    Suggestions suggestions = {.typed = name};
    for (size_t i = 0; rules[i]; i++) {
        *rule = rules[i];
        if (same_string(rules[i]->name, name))
            return STATUS_OK;
        suggestions_offer(&suggestions, rules[i]->name);
    }
    error_set(error, STATUS_INVALID, "there is no rule '%s'", name);
    error_hint(error, "onnx-lint --list-rules names them all");
    return suggestions_hint(&suggestions, error);
}
