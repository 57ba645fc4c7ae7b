#include "target/targets.h"

#define EIGHT_BITS (TYPE_BIT(ELEMENT_UINT8) | TYPE_BIT(ELEMENT_INT8))
#define SIXTEEN_BITS (TYPE_BIT(ELEMENT_UINT16) | TYPE_BIT(ELEMENT_INT16))

/* docs/targets.md gives the source of each entry. */
static const Target targets[] = {
    {
        .name = "cpu",
        .summary = "ONNX Runtime on any x86-64 processor",
        .activation = ELEMENT_UINT8,
        .activation_types = EIGHT_BITS | SIXTEEN_BITS,
        .pair_safe = true,
        .saturates = true,
        .integer_bias = true,
        .placement = PLACE_AROUND_NODES,
        .prefers_unsigned = true,
        .blocks_float_convs = true,
        .fuses_qdq_groups = true,
        .mixes_precisions = true,
        .has_mlas_kernels = true,
    },
    {
        .name = "vnni",
        .summary = "ONNX Runtime on x86-64 with VNNI",
        .activation = ELEMENT_UINT8,
        .activation_types = EIGHT_BITS | SIXTEEN_BITS,
        .integer_bias = true,
        .placement = PLACE_AROUND_NODES,
        .prefers_unsigned = true,
        .blocks_float_convs = true,
        .fuses_qdq_groups = true,
        .mixes_precisions = true,
        .has_mlas_kernels = true,
    },
    {
        .name = "arm",
        .summary = "ONNX Runtime on ARM64",
        .activation = ELEMENT_INT8,
        .activation_types = EIGHT_BITS | SIXTEEN_BITS,
        .integer_bias = true,
        .placement = PLACE_AROUND_NODES,
        .fuses_qdq_groups = true,
        .mixes_precisions = true,
        .has_mlas_kernels = true,
    },
    {
        .name = "openvino",
        .summary = "Intel OpenVINO",
        .activation = ELEMENT_UINT8,
        .activation_types = EIGHT_BITS,
        .pair_safe = true,
        .saturates = true,
        .pairs_across_taps = true,
        .placement = PLACE_BEFORE_WEIGHTED,
        .rejects = REJECTS_QOPERATOR | REJECTS_DYNAMIC_ACTIVATIONS,
    },
    {
        .name = "tensorrt",
        .summary = "NVIDIA TensorRT",
        .activation = ELEMENT_INT8,
        .activation_types = TYPE_BIT(ELEMENT_INT8),
        .symmetric = true,
        .placement = PLACE_BEFORE_WEIGHTED,
        .quantizes_residuals = true,
        .shares_concat_scale = true,
        .rejects = REJECTS_ZERO_POINTS | REJECTS_INTEGER_BIAS | REJECTS_QOPERATOR |
                   REJECTS_DYNAMIC_ACTIVATIONS | REJECTS_PER_CHANNEL_TRANSPOSED,
    },
    {
        .name = "qnn",
        .summary = "Qualcomm's NPU, through ONNX Runtime's QNN provider",
        .activation = ELEMENT_UINT8,
        .activation_types = EIGHT_BITS | SIXTEEN_BITS,
        .least_range = 0.0001F,
        .pair_safe = true, /* not for the NPU, but for the x86 host that checks the model */
        .integer_bias = true,
        .placement = PLACE_AROUND_NODES,
        .runs_float_on_cpu = true,
        .rejects = REJECTS_DYNAMIC_SHAPES | REJECTS_CONTROL_FLOW | REJECTS_QOPERATOR |
                   REJECTS_DYNAMIC_ACTIVATIONS | REJECTS_PER_CHANNEL_MATMUL,
    },
};

const Target *target_at(size_t index)
{
    return index < COUNT_OF(targets) ? &targets[index] : NULL;
}

Status target_find(const Target **target, const char *name, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (same_string(targets[i].name, name)) {
            *target = &targets[i];
            return STATUS_OK;
        }
    }
    Text names = {0};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        text_printf(&names, "%s%s", i ? ", " : "", targets[i].name);
    error_set(error, STATUS_INVALID, "unknown target '%s'", name);
    error_hint(error, "the targets are %s", text_string(&names));
    text_free(&names);
    return STATUS_INVALID;
}

const Target *target_of_model(const Model *model)
{
    const char *name = model_metadata(model, TARGET_METADATA_KEY);
    for (size_t i = 0; name && i < COUNT_OF(targets); i++)
        if (same_string(targets[i].name, name))
            return &targets[i];
    return &targets[0];
}

bool target_takes_activation(const Target *target, ElementType type)
{
    return (unsigned)type < ELEMENT_TYPE_COUNT && (target->activation_types & TYPE_BIT(type));
}
