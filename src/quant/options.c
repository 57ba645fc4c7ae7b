#include "quant/options.h"

Status quant_options_settle(QuantOptions *options, Error *error)
{
    if (!options->target)
        options->target = target_at(0);
    if (!options->form)
        options->form = form_at(0);
    return options->form->settle(options, error);
}

const char *method_name(Method method)
{
    static const char *const names[] = {"mse", "minmax", "percentile", "entropy"};
    return names[method];
}
