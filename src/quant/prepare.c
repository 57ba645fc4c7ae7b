#include "quant/prepare.h"

#include "passes/prune.h"

enum { PER_CHANNEL_OPSET = 13 };

Status model_prepare(Model *model, ChangeLog *log, Error *error)
{
    PruneOptions options = {.least_opset = PER_CHANNEL_OPSET};
    TRY(model_prune(model, &options, log, error));

    size_t edits = model->edits;
    PassContext context = {.model = model, .log = log};
    Status status = pass_run(&context, &widen_pass, error);
    pass_context_close(&context);
    TRY(status);
    return model->edits == edits ? STATUS_OK : model_prune(model, &options, log, error);
}
