#include "quant/options.h"

static Status settle_integer_only(QuantOptions *options, Error *error)
{
    const char *flag = options->integer_io ? "--integer-io" : "--integer-only";
    if (options->form->precision != PRECISION_STATIC)
        return fail(error, STATUS_INVALID, "%s needs integers with fixed ranges", flag);
    if (options->target->placement != PLACE_AROUND_NODES)
        return fail(error, STATUS_INVALID,
                    "the %s target decides itself what runs on integers, so it takes no %s",
                    options->target->name, flag);
    options->integer_only = true;
    options->skipped_steps |= STEP_FLOAT_ENDS | STEP_FIT_KERNELS | STEP_CHOOSE_FORMS;
    return STATUS_OK;
}

Status quant_options_settle(QuantOptions *options, Error *error)
{
    if (!options->target)
        options->target = target_at(0);
    if (!options->form)
        options->form = form_at(0);
    if (options->integer_only || options->integer_io)
        TRY(settle_integer_only(options, error));
    return options->form->settle(options, error);
}

const char *method_name(Method method)
{
    static const char *const names[] = {"mse", "minmax", "percentile", "entropy"};
    return names[method];
}
