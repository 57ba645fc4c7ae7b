/* Telling one set of samples from another. */
#include <inttypes.h>
#include <nettle/sha2.h>
#include <stdio.h>

#include "base/path.h"
#include "data/contents.h"

typedef struct sha256_ctx Hash;

static void hash_line(Hash *hash, const char *name, uint64_t size, size_t place)
{
    char numbers[64];
    int length = snprintf(numbers, sizeof numbers, "/%" PRIu64 "/%zu\n", size, place);
    sha256_update(hash, strlen(name), (const uint8_t *)name);
    sha256_update(hash, (size_t)length, (const uint8_t *)numbers);
}

static void hash_bytes(Hash *hash, Bytes bytes)
{
    if (bytes.size > 0)
        sha256_update(hash, bytes.size, bytes.data);
}

static Status hash_arrays(Hash *hash, const DataSource *source, const Item *item, Error *error)
{
    Arena arena = {0};
    TensorList tensors = {0};
    bool is_damaged;
    Status status = source_read_arrays(&tensors, &is_damaged, &arena, source, item, error);
    for (size_t i = 0; status == STATUS_OK && i < tensors.count; i++)
        hash_bytes(hash, tensors.items[i].tensor->payload);
    arena_free(&arena);
    return is_damaged && status != STATUS_NO_MEMORY ? STATUS_OK : status;
}

static Status hash_contents(Hash *hash, const DataSource *source, const Item *item, Error *error)
{
    if (!source->has_images)
        return hash_arrays(hash, source, item, error);
    Mapping file;
    TRY(mapping_open(&file, item->file->path, error));
    hash_bytes(hash, file.bytes);
    mapping_close(&file);
    return STATUS_OK;
}

Status dataset_fingerprint(const char **fingerprint, Arena *arena, const Dataset *dataset,
                           FingerprintDepth depth, Error *error)
{
    Hash hash;
    sha256_init(&hash);
    hash_line(&hash, "", dataset->rows.count, dataset->batch);
    for (size_t i = 0; i < dataset->sources.count; i++) {
        const DataSource *source = &dataset->sources.items[i];
        for (size_t k = 0; k < dataset->rows.count; k++) {
            const Item *item = row_item(&dataset->rows.items[k], source);
            hash_line(&hash, path_base(item->file->path), item->file->size, item->place);
            if (depth == FINGERPRINT_CONTENTS)
                TRY(hash_contents(&hash, source, item, error));
        }
    }
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(&hash, sizeof digest, digest);
    Text text = {0};
    for (size_t i = 0; i < sizeof digest; i++)
        text_printf(&text, "%02x", digest[i]);
    *fingerprint = text_finish(&text, arena);
    return arena_status(arena, error);
}
