#include "quant/forms/qdq.h"

#include "passes/convert_opset.h"
#include "passes/quiet.h"
#include "quant/forms/qdq_writer.h"
#include "quant/forms/unranged.h"
#include "quant/ort/cpu_fallback.h"
#include "quant/ort/kernels.h"
#include "quant/ort/stem.h"
#include "quant/plan/narrow_heads.h"
#include "quant/weights/tables.h"

enum { SIXTEEN_BIT_OPSET = 21 };

static Status settle(QuantOptions *options, Error *error)
{
    const Target *target = options->target;
    if (!options->activation)
        options->activation = target->activation;
    options->symmetric |= target->symmetric;
    if (!target_takes_activation(target, options->activation))
        return fail(error, STATUS_INVALID, "the %s target takes no %s activations", target->name,
                    element_name(options->activation));
    return STATUS_OK;
}

static bool is_plain_constant(const Value *value)
{
    const Tensor *tensor = value_constant(value);
    return tensor && tensor->type == ELEMENT_FLOAT && tensor->count > 0 && tensor_is_finite(tensor);
}

static FloatReason check_operands(const Recipe *recipe, const Node *node, bool takes_constants)
{
    for (size_t i = 0; i < node->input_count; i++) {
        if (!node_reads_activation(node, i))
            continue;
        const Value *input = node->inputs[i];
        if (input->initializer && !(takes_constants && is_plain_constant(input)))
            return FLOAT_CONSTANT_OPERAND;
        if (!input->initializer && !value_is_seen(recipe, input))
            return FLOAT_UNSEEN;
    }
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i] && !value_is_seen(recipe, node->outputs[i]))
            return FLOAT_UNSEEN;
    return MAY_BE_INTEGER;
}

static FloatReason refuses(const Recipe *recipe, const Node *node)
{
    const NodeNotes *notes = notes_of(recipe->prepared, node);
    bool is_eager = notes->is_forced || wants_whole_graph(recipe);
    bool is_weighted = notes->kind == KIND_LAYER || notes->kind == KIND_PRODUCT;
    if (notes->kind == KIND_RECURRENT)
        return recipe->options->target->has_mlas_kernels && !recipe->options->integer_only
                   ? MAY_BE_INTEGER
                   : FLOAT_NO_KERNEL;
    if (!is_weighted && recipe->options->target->placement == PLACE_BEFORE_WEIGHTED)
        return FLOAT_LEFT_TO_TARGET;
    if (notes->kind == KIND_PRODUCT && !is_eager)
        return node->inputs[0]->initializer ? FLOAT_LEFT_WEIGHTS : FLOAT_COMPUTED_OPERANDS;
    if (notes->kind == KIND_OTHER && !is_eager)
        return FLOAT_NO_KERNEL;
    if (!is_eager && is_stem(recipe, node))
        return FLOAT_STEM;
    if (!is_eager && is_cheap_narrow_head(recipe, node))
        return FLOAT_NARROW_HEAD;
    return check_operands(recipe, node, is_eager && notes->kind != KIND_LAYER);
}

static Status allow_sixteen_bits(Model *model, Error *error)
{
    Status status = pass_run_quietly(model, &convert_opset_pass, SIXTEEN_BIT_OPSET, error);
    model->ir_version = MAX(model->ir_version, opset_ir_version(SIXTEEN_BIT_OPSET));
    if (status != STATUS_OK)
        return error_prefix(error, "16-bit activations need opset %d", SIXTEEN_BIT_OPSET);
    return STATUS_OK;
}

static Status write_qdq(Model *clone, const Recipe *recipe, Error *error)
{
    TRY(write_tables(clone, recipe, error));
    write_conversions(clone, recipe);
    TRY(model_status(clone, error));
    TRY(write_unranged_layers(clone, recipe, error));
    spell_out_float_convs(clone, recipe);
    TRY(model_status(clone, error));
    TRY(fit_kernels(clone, recipe, error));
    if (element_bits(recipe->options->activation) > 8 && model_opset(clone, "") < SIXTEEN_BIT_OPSET)
        return allow_sixteen_bits(clone, error);
    return STATUS_OK;
}

const Form qdq_form = {
    .name = "qdq",
    .precision = PRECISION_STATIC,
    .needs_statistics = true,
    .settle = settle,
    .refuses = refuses,
    .write = write_qdq,
};
