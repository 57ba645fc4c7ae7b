#include "quant/calibrate/shards.h"

#include "quant/calibrate/file.h"

static Status read_one(Statistics *statistics, const char *path, Error *error)
{
    Mapping file;
    TRY(mapping_open(&file, path, error));
    Status status = statistics_decode(statistics, file.bytes, error);
    mapping_close(&file);
    return status == STATUS_OK ? STATUS_OK : error_prefix(error, "%s", path);
}

static Status check_same_run(const Statistics *first, const Statistics *part, Error *error)
{
    if (!digests_equal(&first->model, &part->model))
        return fail(error, STATUS_INVALID, "it comes from another model than the first shard");
    if (!same_string(first->preprocessing, part->preprocessing))
        return fail(error, STATUS_INVALID, "its preprocessing is '%s', and the first shard's '%s'",
                    part->preprocessing, first->preprocessing);
    if (!digests_equal(&first->samples, &part->samples))
        return fail(error, STATUS_INVALID, "it comes from other samples than the first shard");
    if (first->shard.count != part->shard.count)
        return fail(error, STATUS_INVALID, "it is one of %zu shards, and the first is one of %zu",
                    part->shard.count, first->shard.count);
    return STATUS_OK;
}

static bool contains(const size_t *indices, size_t count, size_t index)
{
    for (size_t i = 0; i < count; i++)
        if (indices[i] == index)
            return true;
    return false;
}

static Status merge_shard(Statistics *sum, const Statistics *part, const size_t *merged,
                          size_t count, Error *error)
{
    TRY(check_same_run(sum, part, error));
    if (contains(merged, count, part->shard.index))
        return fail(error, STATUS_INVALID, "shard %zu/%zu is given twice", part->shard.index,
                    part->shard.count);
    return statistics_merge(sum, part, error);
}

Status statistics_read(Statistics *statistics, const StringList *paths, Error *error)
{
    TRY(read_one(statistics, paths->items[0], error));
    size_t *merged = ARENA_ARRAY(&statistics->arena, size_t, paths->count);
    if (!merged)
        return fail_memory(error);
    merged[0] = statistics->shard.index;

    for (size_t i = 1; i < paths->count; i++) {
        Statistics part = {0};
        Status status = read_one(&part, paths->items[i], error);
        if (status == STATUS_OK && merge_shard(statistics, &part, merged, i, error) != STATUS_OK)
            status = error_prefix(error, "%s", paths->items[i]);
        merged[i] = part.shard.index;
        statistics_free(&part);
        TRY(status);
    }
    for (size_t index = 1; index <= statistics->shard.count; index++) {
        if (!contains(merged, paths->count, index)) {
            error_set(error, STATUS_INVALID, "shard %zu/%zu of the statistics is missing", index,
                      statistics->shard.count);
            return error_hint(error, "give --stats once for each shard");
        }
    }
    statistics->shard = (Shard){1, 1};
    return STATUS_OK;
}
