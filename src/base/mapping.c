#include "base/mapping.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/scratch_file.h"

/* A page fault may map a whole huge page around the byte that was read. */
enum { RELEASE_GRAIN = 2 << 20 };

static Status fail_as_changed(const Mapping *mapping, Error *error)
{
    error_set(error, STATUS_IO, "%s: changed while it was being read", mapping->path);
    return error_hint(error, "run this again once the file is complete");
}

static Status map_file(Mapping *mapping, int descriptor, size_t size, Error *error)
{
    void *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (data == MAP_FAILED)
        return fail_errno(error, "%s: cannot be mapped into memory", mapping->path);
    mapping->bytes = (Bytes){data, size};
    return STATUS_OK;
}

static Status copy_file(Mapping *mapping, int descriptor, size_t size, Error *error)
{
    Mapping scratch;
    uint8_t *data = size > RELEASE_GRAIN ? scratch_file_map(&scratch, size) : NULL;
    if (!data) /* Shared, so that released pages keep their contents. */
        data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        return fail_memory(error);
    mapping->bytes = (Bytes){data, size};
    for (size_t done = 0; done < size;) {
        ssize_t count = read(descriptor, data + done, MIN(size - done, RELEASE_GRAIN));
        if (count <= 0)
            return count < 0 ? fail_errno(error, "%s", mapping->path)
                             : fail_as_changed(mapping, error);
        mapping_release(mapping, (Bytes){data + done, (size_t)count});
        done += (size_t)count;
    }
    return mapping_require_unchanged(mapping, error);
}

static Status take_file(Mapping *mapping, int descriptor, bool copies, Error *error)
{
    const char *path = mapping->path;
    struct stat file;
    if (fstat(descriptor, &file) != 0)
        return fail_errno(error, "%s", path);
    if (S_ISDIR(file.st_mode))
        return fail(error, STATUS_INVALID, "%s: is a folder, not a file", path);
    if (!S_ISREG(file.st_mode))
        return fail(error, STATUS_INVALID, "%s: is a pipe or a device, not a file", path);
    mapping->access = (Access){file.st_mode, file.st_gid};
    mapping->modified = file.st_mtim;
    mapping->device = file.st_dev;
    mapping->inode = file.st_ino;
    if (file.st_size > 0)
        TRY((copies ? copy_file : map_file)(mapping, descriptor, (size_t)file.st_size, error));
    mapping->is_copy = copies;
    return STATUS_OK;
}

static Status open_file(Mapping *mapping, const char *path, bool copies, Error *error)
{
    *mapping = (Mapping){.path = path};
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return fail_errno(error, "%s", path);
    Status status = take_file(mapping, descriptor, copies, error);
    close(descriptor);
    if (status != STATUS_OK)
        mapping_close(mapping);
    return status;
}

Status mapping_open(Mapping *mapping, const char *path, Error *error)
{
    return open_file(mapping, path, false, error);
}

Status mapping_open_copy(Mapping *mapping, const char *path, Error *error)
{
    return open_file(mapping, path, true, error);
}

Status mapping_require_unchanged(const Mapping *mapping, Error *error)
{
    struct stat file;
    if (!mapping->path || mapping->is_copy || stat(mapping->path, &file) != 0 ||
        file.st_dev != mapping->device || file.st_ino != mapping->inode)
        return STATUS_OK;
    bool is_same = (size_t)file.st_size == mapping->bytes.size &&
                   file.st_mtim.tv_sec == mapping->modified.tv_sec &&
                   file.st_mtim.tv_nsec == mapping->modified.tv_nsec;
    return is_same ? STATUS_OK : fail_as_changed(mapping, error);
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
