#include "tools/cli/sandbox_options.h"

Status option_seconds(const OptionUse *use, Error *error)
{
    TRY(option_real(use, error));
    return *(double *)use->field > 0 ? STATUS_OK
                                     : fail(error, STATUS_INVALID, "the time must be above 0");
}

Status sandbox_open(Sandbox *sandbox, const RuntimeOptions *options, double seconds, Error *error)
{
    *sandbox = (Sandbox){
        .session = {.threads = options->threads, .provider = options->provider, .is_unaided = true},
        .seconds = seconds > 0 ? seconds : USUAL_RUN_SECONDS};
    return runtime_open(&sandbox->runtime, options->library, error);
}
