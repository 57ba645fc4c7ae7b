#include "quant/calibrate/gather.h"

#include "base/printable.h"
#include "compare/preprocessing/find.h"
#include "ir/query.h"
#include "quant/calibrate/calibrate.h"
#include "quant/calibrate/file.h"
#include "quant/calibrate/shards.h"
#include "quant/plan/source.h"

static Status check_origin(QuantJob *job, Error *error)
{
    const Statistics *statistics = &job->prepared.statistics;
    const char *path = job->sources->saved.items[0];
    Digest digest;
    TRY(digest_model(&digest, job->model, error));
    if (!digests_equal(&digest, &statistics->model))
        return fail(error, STATUS_INVALID, "%s: these statistics come from another model", path);
    Dataset *dataset = job->sources->dataset;
    if (!dataset)
        return STATUS_OK;
    bool is_adopted;
    TRY(preprocessing_adopt(&is_adopted, &job->prepared.arena, dataset, statistics->preprocessing,
                            error));
    if (is_adopted)
        quant_warn(job->result, "the images are fed as they were for the saved statistics: %s",
                   dataset_preprocessing(dataset));
    if (!same_string(dataset_preprocessing(dataset), statistics->preprocessing)) {
        error_set(error, STATUS_INVALID, "%s: these statistics come from another preprocessing",
                  path);
        return error_hint(
            error, "calibrate again, or give their options: theirs is '%s', and this run's '%s'",
            statistics->preprocessing, dataset_preprocessing(dataset));
    }
    return STATUS_OK;
}

static Status digest_samples(Digest *digest, QuantJob *job, FingerprintDepth depth, Error *error)
{
    const char *fingerprint;
    TRY(dataset_fingerprint(&fingerprint, &job->prepared.arena, job->sources->dataset, depth,
                            error));
    *digest = digest_bytes((Bytes){(const uint8_t *)fingerprint, strlen(fingerprint)});
    return STATUS_OK;
}

static Status run_calibration(QuantJob *job, Shard shard, Error *error)
{
    const QuantSources *sources = job->sources;
    Statistics *statistics = &job->prepared.statistics;
    statistics->preprocessing = dataset_preprocessing(sources->dataset);
    statistics->shard = shard;
    if (sources->save_path) {
        TRY(digest_samples(&statistics->samples, job, FINGERPRINT_CONTENTS, error));
        TRY(digest_model(&statistics->model, job->model, error));
    }
    RunSetup setup = job_setup(job, job->split.calibration, "calibrating");
    setup.provider = sources->provider;
    bool may_cross_check = !job->ends_at_statistics && !job->split.is_held_out &&
                           shard.count == 1 && job->options.form->needs_statistics;
    if (!may_cross_check)
        return calibrate(&job->prepared, &setup, error);
    job->half = prepared_uncalibrated(&job->prepared);
    return calibrate_with_half(&job->prepared, &job->half, &setup, error);
}

/* Statistics name tensors of the repaired graph, and another release may repair it differently. */
static size_t find_unknown_layers(const Node **first, const PreparedModel *prepared, bool marks)
{
    size_t count = 0;
    FOR_EACH_PLANNED_NODE(node, prepared) {
        Layer layer;
        if (notes_of(prepared, node)->reason || !layer_of(&layer, node) ||
            node->inputs[0]->initializer)
            continue;
        if (source_of(prepared, node->inputs[0]).channels > 0 &&
            source_of(prepared, node->outputs[0]).channels > 0)
            continue;
        *first = count++ == 0 ? node : *first;
        prepared->notes[node->id].is_unknown = marks;
    }
    return count;
}

static Status use_saved(QuantJob *job, Error *error)
{
    const QuantSources *sources = job->sources;
    QuantResult *result = job->result;
    Statistics *statistics = &job->prepared.statistics;
    TRY(statistics_read(statistics, &sources->saved, error));
    TRY(check_origin(job, error));
    TRY(sources_find(&job->prepared, error));
    const Node *first = NULL;
    size_t unknown = find_unknown_layers(&first, &job->prepared, !sources->dataset);
    if (unknown > 0)
        quant_warn(
            result,
            "the saved statistics lack %zu layer%s of the repaired model, such as '%s', so %s",
            unknown, plural(unknown), printable(&result->arena, node_label(first)),
            sources->dataset ? "the model is calibrated again"
                             : "those cannot have fixed ranges; give --data to calibrate again");
    if (!sources->dataset)
        return STATUS_OK;
    if (unknown > 0) {
        prepared_forget_statistics(&job->prepared);
        return run_calibration(job, (Shard){1, 1}, error);
    }
    /* Which samples calibrated is known only for the very list that the statistics came from. */
    Digest samples;
    TRY(digest_samples(&samples, job, FINGERPRINT_NAMES, error));
    /* Files of the first release know their samples by name and size alone. */
    if (!digests_equal(&samples, &statistics->samples))
        TRY(digest_samples(&samples, job, FINGERPRINT_CONTENTS, error));
    result->is_other_data = !digests_equal(&samples, &statistics->samples);
    return result->is_other_data
               ? samples_all_measure(&job->split, &job->prepared.arena, sources->dataset, error)
               : STATUS_OK;
}

Status gather_statistics(QuantJob *job, Error *error)
{
    const QuantSources *sources = job->sources;
    Shard shard = sources->shard.count ? sources->shard : (Shard){1, 1};
    if (sources->dataset)
        TRY(samples_split(&job->split, &job->prepared.arena, sources->dataset, shard, error));
    const Form *form = job->options.form;
    bool has_source = sources->dataset || sources->saved.count > 0;
    if (!form->needs_statistics && !(form->uses_statistics && has_source))
        return STATUS_OK;
    if (sources->saved.count > 0) {
        TRY(use_saved(job, error));
    } else if (sources->dataset) {
        TRY(run_calibration(job, shard, error));
    } else {
        return fail(error, STATUS_INVALID, "calibration needs samples or saved statistics");
    }
    job->result->calibration_samples = job->prepared.statistics.sample_count;
    if (sources->save_path)
        TRY(statistics_write(&job->prepared.statistics, sources->save_path, error));
    return STATUS_OK;
}
