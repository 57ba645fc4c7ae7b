/* A runtime refuses a model by its stamp, even when it uses nothing that the runtime lacks. */
#include <inttypes.h>

#include "analysis/ir_version.h"
#include "passes/repair/repairs.h"

void ir_version_set(PassContext *context, int64_t version)
{
    Model *model = context->model;
    pass_report(context, "stamped the model with IR version %" PRId64 ", not %" PRId64, version,
                model->ir_version);
    /* Before there were imports, every model was of the first opset. */
    if (model->ir_version < IR_WITH_OPSETS && model->opsets.count == 0)
        model_set_opset(model, "", 1);
    model->ir_version = version;
    model->edits++;
}

static Status run(PassContext *context, Error *error)
{
    int64_t wanted = model_fitting_ir_version(context->model);
    if (wanted != context->model->ir_version)
        ir_version_set(context, wanted);
    return pass_status(context, error);
}

const Pass ir_version_pass = {
    .name = "ir-version",
    .summary =
        "replace an IR version that is needlessly new, or too old, by the lowest that suffices",
    .run = run,
};
