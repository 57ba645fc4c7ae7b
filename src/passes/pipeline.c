#include "passes/pipeline.h"

#include "passes/cut/cut.h"
#include "passes/handover/exclusions.h"

static Status keep_reference(Model **reference, const Model *model, Error *error)
{
    TRY(model_clone(reference, model, error));
    ChangeLog unshown = {0};
    Status status = model_make_loadable(*reference, &unshown, error);
    change_log_free(&unshown);
    return status;
}

Status pipeline_run(PipelineResult *result, Model *model, const PipelineOptions *options,
                    Error *error)
{
    *result = (PipelineResult){0};
    ChangeLog *log = &result->log;
    if (sizes_are_given(&options->sizes))
        TRY(model_fix_sizes(model, &options->sizes, error));
    TRY(model_cut_by_names(model, &options->from, &options->to, log, error));
    if (options->keeps_reference)
        TRY(keep_reference(&result->reference, model, error));
    TRY(model_prune(model, &options->prune, log, error));
    if (!options->exclusions_for)
        return STATUS_OK;
    return model_list_exclusions(&result->exclusions, model, options->exclusions_for, log, error);
}

void pipeline_result_free(PipelineResult *result)
{
    change_log_free(&result->log);
    model_free(result->reference);
    text_free(&result->exclusions);
    *result = (PipelineResult){0};
}
