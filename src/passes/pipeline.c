#include "passes/pipeline.h"

#include "passes/cut/cut.h"
#include "passes/cut/split_decoder.h"
#include "passes/handover/exclusions.h"
#include "passes/metadata.h"
#include "passes/quiet.h"

static Status keep_reference(Model **reference, const Model *model, Error *error)
{
    TRY(model_clone(reference, model, error));
    return model_make_loadable(*reference, error);
}

static Status choose_part(PipelineResult *result, Model *model, const PipelineOptions *options,
                          Error *error)
{
    if (sizes_are_given(&options->sizes))
        TRY(model_fix_sizes(model, &options->sizes, error));
    TRY(model_cut_by_names(model, &options->from, &options->to, &result->log, error));
    if (options->batch)
        TRY(model_settle_batch(&result->traced_batch, model, options->batch, &result->log, error));
    if (result->traced_batch == options->batch)
        result->traced_batch = 0;
    return STATUS_OK;
}

static Status split(PipelineResult *result, Model *model, const PruneOptions *options, Error *error)
{
    TRY(model_split_decoder(&result->decoder, model, &result->log, error));
    return model_prune_quietly(result->decoder, options, error);
}

/* The batch and the decode can be followed only through a graph that is already simple. */
static Status restructure(PipelineResult *result, Model *model, const PipelineOptions *options,
                          Error *error)
{
    PruneOptions plain = options->prune;
    plain.shield = plain.rescue = false;
    if (plain.opset < model_opset(model, ""))
        plain.opset = 0;
    PruneOptions first = plain;
    first.rescue = options->prune.rescue;
    TRY(model_prune(model, &first, &result->log, error));
    if (result->traced_batch) {
        TRY(model_rebatch(model, result->traced_batch, options->batch, &result->log, error));
        TRY(model_prune(model, &plain, &result->log, error));
    }
    return options->splits_decoder ? split(result, model, &plain, error) : STATUS_OK;
}

static Status mend_metadata(PipelineResult *result, Model *model, const Interface *before,
                            const PipelineOptions *options, Error *error)
{
    ChangeLog *log = &result->log;
    TRY(metadata_follow(model, before, error));
    if (result->decoder)
        TRY(metadata_follow(result->decoder, before, error));
    bool is_resized = options->batch || sizes_are_given(&options->sizes);
    const char *caveat = is_resized ? metadata_caveat(model) : NULL;
    if (caveat)
        VECTOR_PUSH(&log->arena, &log->warnings, arena_strdup(&log->arena, caveat));
    TRY(model_status(model, error));
    return arena_status(&log->arena, error);
}

Status pipeline_run(PipelineResult *result, Model *model, const PipelineOptions *options,
                    Error *error)
{
    *result = (PipelineResult){0};
    ChangeLog *log = &result->log;
    PruneOptions last = options->prune;
    Interface original = interface_of(model);
    TRY(choose_part(result, model, options, error));
    TRY(metadata_follow(model, &original, error));
    Interface part = interface_of(model);
    if (options->keeps_reference)
        TRY(keep_reference(&result->reference, model, error));
    TRY(model_take_pixels(model, &options->pixel_inputs, log, error));
    if (result->traced_batch || options->splits_decoder) {
        TRY(restructure(result, model, options, error));
        last.rescue = false;
    }
    TRY(model_prune(model, &last, log, error));
    TRY(mend_metadata(result, model, &part, options, error));
    if (!options->exclusions_for)
        return STATUS_OK;
    return model_list_exclusions(&result->exclusions, model, options->exclusions_for, log, error);
}

void pipeline_result_free(PipelineResult *result)
{
    change_log_free(&result->log);
    model_free(result->reference);
    model_free(result->decoder);
    text_free(&result->exclusions);
    *result = (PipelineResult){0};
}
