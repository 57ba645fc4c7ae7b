#include "quant/calibrate/gather.h"

#include "quant/calibrate/calibrate.h"
#include "quant/calibrate/file.h"
#include "quant/calibrate/shards.h"

static Status check_origin(const QuantJob *job, Error *error)
{
    const Statistics *statistics = &job->prepared.statistics;
    const char *path = job->sources->saved.items[0];
    Digest digest;
    TRY(digest_model(&digest, job->model, error));
    if (!digests_equal(&digest, &statistics->model))
        return fail(error, STATUS_INVALID, "%s: these statistics come from another model", path);
    const Dataset *dataset = job->sources->dataset;
    if (dataset && !same_string(dataset_preprocessing(dataset), statistics->preprocessing)) {
        error_set(error, STATUS_INVALID, "%s: these statistics come from another preprocessing",
                  path);
        return error_hint(error, "theirs is '%s', and this run's '%s'", statistics->preprocessing,
                          dataset_preprocessing(dataset));
    }
    return STATUS_OK;
}

static Status run_calibration(QuantJob *job, Shard shard, Error *error)
{
    const QuantSources *sources = job->sources;
    Statistics *statistics = &job->prepared.statistics;
    const char *fingerprint = dataset_fingerprint(sources->dataset);
    statistics->samples = digest_bytes((Bytes){(const uint8_t *)fingerprint, strlen(fingerprint)});
    statistics->preprocessing = dataset_preprocessing(sources->dataset);
    statistics->shard = shard;
    if (sources->save_path)
        TRY(digest_model(&statistics->model, job->model, error));
    RunSetup setup = job_setup(job, job->split.calibration, "calibrating");
    setup.provider = sources->provider;
    return calibrate(&job->prepared, &setup, error);
}

Status gather_statistics(QuantJob *job, Error *error)
{
    const QuantSources *sources = job->sources;
    Shard shard = sources->shard.count ? sources->shard : (Shard){1, 1};
    if (sources->dataset)
        TRY(samples_split(&job->split, &job->prepared.arena, sources->dataset, shard, error));
    if (!job->options.form->needs_statistics)
        return STATUS_OK;
    if (sources->saved.count > 0) {
        TRY(statistics_read(&job->prepared.statistics, &sources->saved, error));
        TRY(check_origin(job, error));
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
