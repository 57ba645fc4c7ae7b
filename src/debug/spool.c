#include "debug/spool.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/scratch_file.h"

/* Followed by the payload, which is padded so that the next is aligned. */
typedef struct {
    uint64_t key, type, rank, size;
    int64_t dims[MAX_RANK];
} Record;

static size_t padding_after(size_t size)
{
    return -size % sizeof(uint64_t);
}

Status spool_open(Spool *spool, Error *error)
{
    *spool = (Spool){0};
    TRY(scratch_file_open(&spool->descriptor, error));
    spool->is_open = true;
    return STATUS_OK;
}

void spool_close(Spool *spool)
{
    mapping_close(&spool->mapping);
    if (spool->is_open)
        close(spool->descriptor);
    *spool = (Spool){0};
}

Status spool_append(const Spool *spool, size_t key, const Tensor *tensor, Error *error)
{
    Record record = {key, tensor->type, tensor->rank, tensor->payload.size, {0}};
    for (size_t axis = 0; axis < tensor->rank; axis++)
        record.dims[axis] = tensor->dims[axis];
    TRY(scratch_file_append(spool->descriptor, &record, sizeof record, error));
    TRY(scratch_file_append(spool->descriptor, tensor->payload.data, record.size, error));
    return scratch_file_append(spool->descriptor, &(uint64_t){0}, padding_after(record.size),
                               error);
}

Status spool_read(const Tensor **tensors, Arena *arena, Spool *spool, Error *error)
{
    struct stat file;
    if (fstat(spool->descriptor, &file) != 0)
        return fail_errno(error, "cannot read a temporary file");
    size_t size = (size_t)file.st_size;
    if (size == 0)
        return STATUS_OK;
    const uint8_t *bytes = mmap(NULL, size, PROT_READ, MAP_SHARED, spool->descriptor, 0);
    if (bytes == MAP_FAILED)
        return fail_errno(error, "cannot read a temporary file");
    spool->mapping = (Mapping){.bytes = {bytes, size}};
    for (size_t offset = 0; offset + sizeof(Record) <= size;) {
        const Record *record = (const void *)(bytes + offset);
        offset += sizeof *record + record->size + padding_after(record->size);
        if (offset > size)
            break;
        Tensor *tensor =
            tensor_view(arena, (ElementType)record->type, record->rank, record->dims, record + 1);
        if (tensor)
            tensor->mapping = &spool->mapping;
        tensors[record->key] = tensor;
    }
    return arena_status(arena, error);
}
