#include "quant/options.h"

static Status check_activation(const QuantOptions *options, Error *error)
{
    const Target *target = options->target;
    const char *type = element_name(options->activation);
    if (!target_takes_activation(target, options->activation))
        return fail(error, STATUS_INVALID, "the %s target takes no %s activations", target->name,
                    type);
    if (options->form == FORM_QOPERATOR && element_bits(options->activation) != 8)
        return fail(error, STATUS_INVALID,
                    "--form qoperator cannot have %s activations: its operators take 8 bits", type);
    return STATUS_OK;
}

static Status check_dynamic(const QuantOptions *options, Error *error)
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
    return STATUS_OK;
}

Status quant_options_settle(QuantOptions *options, Error *error)
{
    if (!options->target)
        options->target = target_at(0);
    const Target *target = options->target;
    if (options->dynamic) {
        TRY(check_dynamic(options, error));
        options->activation = ELEMENT_UINT8;
        options->form = FORM_QOPERATOR;
        return STATUS_OK;
    }
    if (options->form == FORM_QOPERATOR &&
        (target_rejects(target, REJECTS_QOPERATOR) || target->placement == PLACE_BEFORE_WEIGHTED))
        return fail(error, STATUS_INVALID,
                    "the %s target needs --form qdq, from which it builds its own integer kernels",
                    target->name);
    if (!options->activation)
        options->activation = target->activation;
    options->symmetric |= target->symmetric;
    return check_activation(options, error);
}

const char *method_name(Method method)
{
    static const char *const names[] = {"mse", "minmax", "percentile", "entropy"};
    return names[method];
}

const char *form_name(Form form)
{
    return form == FORM_QDQ ? "qdq" : "qoperator";
}
