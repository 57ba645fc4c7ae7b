#include "quant/calibrate/statistics.h"

#include <nettle/sha2.h>

#include "io/io.h"

enum { DIGEST_BLOCK = 1 << 22 };

TensorStatistics *statistics_add(Statistics *statistics, const char *name, ChannelAxis axis,
                                 size_t channels, bool histograms, bool moments)
{
    Arena *arena = &statistics->arena;
    TensorStatistics *tensor = ARENA_NEW(arena, TensorStatistics);
    if (!tensor)
        return NULL;
    *tensor = (TensorStatistics){
        .name = arena_strdup(arena, name),
        .axis = axis,
        .channels = channels,
        .histograms = histograms ? ARENA_ARRAY(arena, Histogram, channels) : NULL,
        .moments = moments ? moments_new(arena, channels) : NULL,
    };
    VECTOR_PUSH(arena, &statistics->tensors, tensor);
    table_put(&statistics->by_name, arena, tensor->name, tensor);
    return arena->failed ? NULL : tensor;
}

const TensorStatistics *statistics_find(const Statistics *statistics, const char *name)
{
    return table_get(&statistics->by_name, name);
}

static bool same_tensors(const Statistics *a, const Statistics *b)
{
    if (a->tensors.count != b->tensors.count)
        return false;
    for (size_t i = 0; i < a->tensors.count; i++) {
        const TensorStatistics *x = a->tensors.items[i], *y = b->tensors.items[i];
        if (!same_string(x->name, y->name) || x->axis != y->axis || x->channels != y->channels ||
            !x->histograms != !y->histograms || !x->moments != !y->moments)
            return false;
    }
    return true;
}

Status statistics_merge(Statistics *sum, const Statistics *part, Error *error)
{
    if (!same_tensors(sum, part)) {
        error_set(error, STATUS_INVALID, "it describes other tensors than the first shard");
        return error_hint(error, "give every shard the same --quantize options");
    }
    sum->sample_count += part->sample_count;
    for (size_t i = 0; i < sum->tensors.count; i++) {
        TensorStatistics *into = sum->tensors.items[i];
        const TensorStatistics *from = part->tensors.items[i];
        for (size_t channel = 0; into->histograms && channel < into->channels; channel++)
            histogram_merge(&into->histograms[channel], &from->histograms[channel]);
        if (into->moments)
            moments_merge(into->moments, from->moments);
    }
    return STATUS_OK;
}

void statistics_free(Statistics *statistics)
{
    arena_free(&statistics->arena);
    *statistics = (Statistics){0};
}

static Digest finish_digest(struct sha256_ctx *context)
{
    Digest digest;
    sha256_digest(context, DIGEST_SIZE, digest.bytes);
    return digest;
}

Digest digest_bytes(Bytes bytes)
{
    struct sha256_ctx context;
    sha256_init(&context);
    if (bytes.size > 0)
        sha256_update(&context, bytes.size, bytes.data);
    return finish_digest(&context);
}

static Digest digest_files(const Model *model)
{
    struct sha256_ctx context;
    sha256_init(&context);
    for (size_t i = 0; i < model->files.count; i++) {
        const Mapping *file = model->files.items[i];
        for (size_t done = 0; done < file->bytes.size; done += DIGEST_BLOCK) {
            Bytes block = {file->bytes.data + done, MIN(file->bytes.size - done, DIGEST_BLOCK)};
            sha256_update(&context, block.size, block.data);
            mapping_release(file, block);
        }
    }
    return finish_digest(&context);
}

Status digest_model(Digest *digest, const Model *model, Error *error)
{
    if (model->files.count > 0) {
        *digest = digest_files(model);
        return STATUS_OK;
    }
    Text bytes = {0};
    Arena arena = {0};
    ValueList detached = {0};
    Status status = model_encode(&bytes, &detached, &arena, model, error);
    *digest = digest_bytes((Bytes){(const uint8_t *)bytes.data, bytes.length});
    text_free(&bytes);
    arena_free(&arena);
    return status;
}
