#include "quant/forms/dynamic.h"

#include "quant/forms/unranged.h"
#include "quant/weights/tables.h"
#include "target/ort_quirks.h"

static FloatReason refuses(const Recipe *recipe, const Node *node)
{
    if (notes_of(recipe->prepared, node)->kind == KIND_RECURRENT)
        return MAY_BE_INTEGER;
    Layer layer;
    bool has_kernel =
        layer_of(&layer, node) && ort_has_layer_kernel(node) && layer.weight->rank >= 2;
    return has_kernel ? MAY_BE_INTEGER : FLOAT_NO_KERNEL;
}

static Status settle(QuantOptions *options, Error *error)
{
    if (target_rejects(options->target, REJECTS_DYNAMIC_ACTIVATIONS))
        return fail(error, STATUS_INVALID,
                    "the %s target needs ranges in advance, so it takes no --dynamic-activations",
                    options->target->name);
    bool has_other_type = options->activation && options->activation != ELEMENT_UINT8;
    if (has_other_type || options->symmetric)
        return fail(error, STATUS_INVALID,
                    "dynamic activations are always asymmetric uint8, as DynamicQuantizeLinear "
                    "makes them");
    if (options->method != METHOD_MSE)
        return fail(error, STATUS_INVALID,
                    "--method has no ranges to choose with --dynamic-activations");
    options->activation = ELEMENT_UINT8;
    return STATUS_OK;
}

static Status write_dynamic(Model *clone, const Recipe *recipe, Error *error)
{
    TRY(write_tables(clone, recipe, error));
    return write_unranged_layers(clone, recipe, error);
}

const Form dynamic_form = {
    .name = "qoperator",
    .precision = PRECISION_DYNAMIC,
    .settle = settle,
    .refuses = refuses,
    .write = write_dynamic,
};
