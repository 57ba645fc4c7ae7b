#include "base/mapping.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A page fault may map a whole huge page around the byte that was read. */
enum { RELEASE_GRAIN = 2 << 20 };

static Status map_descriptor(Mapping *mapping, int descriptor, const char *path, Error *error)
{
    struct stat file;
    if (fstat(descriptor, &file) != 0)
        return fail_errno(error, "%s", path);
    if (S_ISDIR(file.st_mode))
        return fail(error, STATUS_INVALID, "%s: is a folder, not a file", path);
    if (!S_ISREG(file.st_mode))
        return fail(error, STATUS_INVALID, "%s: is a pipe or a device, not a file", path);
    mapping->device = file.st_dev;
    mapping->inode = file.st_ino;
    if (file.st_size == 0)
        return STATUS_OK;
    void *data = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED)
        return fail_errno(error, "%s: cannot be mapped into memory", path);
    mapping->bytes = (Bytes){data, (size_t)file.st_size};
    return STATUS_OK;
}

Status mapping_open(Mapping *mapping, const char *path, Error *error)
{
    *mapping = (Mapping){0};
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return fail_errno(error, "%s", path);
    Status status = map_descriptor(mapping, descriptor, path, error);
    close(descriptor);
    return status;
}

void mapping_close(Mapping *mapping)
{
    if (mapping->bytes.data)
        munmap((void *)mapping->bytes.data, mapping->bytes.size);
    *mapping = (Mapping){0};
}

bool mapping_is_file(const Mapping *mapping, const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && file.st_dev == mapping->device &&
           file.st_ino == mapping->inode;
}

void mapping_release(const Mapping *mapping, Bytes part)
{
    size_t start = (uintptr_t)part.data - (uintptr_t)mapping->bytes.data;
    if (start >= mapping->bytes.size)
        return;
    /* The last grain is left to the part that follows, so that small parts cost no call. */
    size_t end = (start + part.size) / RELEASE_GRAIN * RELEASE_GRAIN;
    start -= start % RELEASE_GRAIN;
    if (end > start)
        madvise((void *)(mapping->bytes.data + start), end - start, MADV_DONTNEED);
}
