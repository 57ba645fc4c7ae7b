#include "base/scratch_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/seam.h"

const char *scratch_root(void)
{
    /* Not /tmp, which often lives in memory. */
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/var/tmp";
}

Status scratch_file_open(int *descriptor, Error *error)
{
    /* Not every file system has O_TMPFILE. */
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/onnx-preflight-XXXXXX", scratch_root());
    *descriptor = mkostemp(path, O_CLOEXEC);
    if (*descriptor >= 0 && unlink(path) == 0)
        return STATUS_OK;
    error_set_errno(error, "cannot make a temporary file in %s", scratch_root());
    error_hint(error, "name another folder in TMPDIR");
    if (*descriptor >= 0)
        close(*descriptor);
    return STATUS_IO;
}

Status scratch_file_append(int descriptor, const void *data, size_t size, Error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = seam_write(descriptor, (const char *)data + done, size - done);
        if (written <= 0 && errno != EINTR)
            return fail_errno(error, "cannot write a temporary file");
        done += (size_t)MAX(written, 0);
    }
    return STATUS_OK;
}

uint8_t *scratch_file_map(Mapping *mapping, size_t size)
{
    int descriptor;
    if (scratch_file_open(&descriptor, &(Error){0}) != STATUS_OK)
        return NULL;
    /* Reserved now, since a full disk would otherwise be met as a signal. */
    void *data = posix_fallocate(descriptor, 0, (off_t)size) == 0
                     ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                     : MAP_FAILED;
    close(descriptor);
    if (data == MAP_FAILED)
        return NULL;
    *mapping = (Mapping){.bytes = {data, size}};
    return data;
}
