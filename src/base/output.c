#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/path.h"
#include "base/same_file.h"
#include "base/seam.h"

enum { BUFFER_SIZE = 128 << 10, WRITEBACK_SIZE = 4 << 20, NAMING_ATTEMPTS = 1000 };

struct Output {
    int descriptor;
    int failure;        /* the errno of the first failed write */
    bool is_stream;     /* a pipe or a device, which cannot be replaced */
    bool holds_signals; /* and `signals` is the mask to restore */
    sigset_t signals;
    uint64_t size, unsynced;
    size_t buffered;
    char path[PATH_MAX];
    char target[PATH_MAX]; /* the path with its links followed */
    char folder[PATH_MAX];
    char temporary[PATH_MAX + 64]; /* empty while the file has no name */
    uint8_t buffer[BUFFER_SIZE];
};

static void hold_signals(Output *output)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};
    if (output->holds_signals)
        return;
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        sigaddset(&held, fatal[i]);
    pthread_sigmask(SIG_BLOCK, &held, &output->signals);
    /* Another output may hold them already; only the first restores the mask. */
    output->holds_signals = !sigismember(&output->signals, SIGINT);
}

static bool create_named(Output *output)
{
    output->descriptor = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return output->descriptor >= 0;
}

static bool link_unnamed(Output *output)
{
    DescriptorPath handle = descriptor_path(output->descriptor);
    return linkat(AT_FDCWD, handle.text, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0;
}

static bool link_committed(Output *output)
{
    return link(output->target, output->temporary) == 0;
}

static bool claim_temporary_name(Output *output, bool (*claim)(Output *))
{
    hold_signals(output);
    for (int attempt = 0; attempt < NAMING_ATTEMPTS; attempt++) {
        snprintf(output->temporary, sizeof output->temporary, "%s/.onnx-preflight-%ld-%d",
                 output->folder, (long)getpid(), attempt);
        if (claim(output))
            return true;
        if (errno != EEXIST)
            break;
    }
    output->temporary[0] = '\0';
    return false;
}

static bool create_unnamed(Output *output)
{
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0)
        output->descriptor = open(output->folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
#endif
    return output->descriptor >= 0;
}

static void give_access(Output *output, Access access)
{
    bool has_group = fchown(output->descriptor, (uid_t)-1, access.group) == 0;
    mode_t withheld = has_group ? 0 : access_withheld(access, (gid_t)-1);
    fchmod(output->descriptor, access.mode & 0777 & ~withheld);
}

static bool create(Output *output)
{
    struct stat old;
    bool exists = stat(output->path, &old) == 0;
    if (!exists && errno != ENOENT)
        return false;
    if (exists && !S_ISREG(old.st_mode)) {
        output->is_stream = true;
        output->descriptor = open(output->path, O_WRONLY | O_CLOEXEC);
        return output->descriptor >= 0;
    }
    if (exists && access(output->path, W_OK) != 0)
        return false;
    path_copy_folder(output->folder, path_follow(output->target, output->path));
    if (!create_unnamed(output) && !claim_temporary_name(output, create_named))
        return false;
    if (exists)
        give_access(output, (Access){old.st_mode, old.st_gid});
    return true;
}

Status output_open(Output **output, const char *path, Error *error)
{
    *output = NULL;
    if (!*path || strlen(path) >= PATH_MAX)
        return fail(error, STATUS_INVALID, "the output's name is %s", *path ? "too long" : "empty");
    Output *opened = memory_new(1, sizeof *opened);
    if (!opened)
        return fail_memory(error);
    opened->descriptor = -1;
    memcpy(opened->path, path, strlen(path));
    if (!create(opened)) {
        Status status = fail_errno(error, "cannot write %s", path);
        output_free(opened);
        return status;
    }
    *output = opened;
    return STATUS_OK;
}

void output_restrict(Output *output, Access source)
{
    struct stat file;
    if (output->is_stream || fstat(output->descriptor, &file) != 0)
        return;
    /* A source that only its group may read keeps that group, if we are in it. */
    if (access_withheld(source, file.st_gid) != access_withheld(source, source.group) &&
        (file.st_mode & S_IROTH) && fchown(output->descriptor, (uid_t)-1, source.group) == 0)
        file.st_gid = source.group;
    fchmod(output->descriptor, file.st_mode & 0777 & ~access_withheld(source, file.st_gid));
}

void output_copy_access(Output *output, const Output *original)
{
    struct stat file;
    if (fstat(original->descriptor, &file) == 0)
        give_access(output, (Access){file.st_mode, file.st_gid});
}

/* The disk works while the rest is written, which shortens the final fsync. */
static void start_writeback(Output *output)
{
#ifdef SYNC_FILE_RANGE_WRITE
    sync_file_range(output->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
    output->unsynced = 0;
}

static void write_through(Output *output, const uint8_t *data, size_t size)
{
    while (size > 0 && !output->failure) {
        ssize_t written = seam_write(output->descriptor, data, size);
        if (written > 0) {
            data += written;
            size -= (size_t)written;
            output->unsynced += (size_t)written;
        } else if (written == 0 || errno != EINTR) {
            output->failure = written == 0 ? EIO : errno;
        }
    }
    if (output->unsynced >= WRITEBACK_SIZE)
        start_writeback(output);
}

static void flush(Output *output)
{
    write_through(output, output->buffer, output->buffered);
    output->buffered = 0;
}

void output_write(Output *output, const void *data, size_t size)
{
    output->size += size;
    if (size > BUFFER_SIZE - output->buffered)
        flush(output);
    if (size > BUFFER_SIZE) {
        write_through(output, data, size);
    } else if (size > 0) {
        memcpy(output->buffer + output->buffered, data, size);
        output->buffered += size;
    }
}

uint64_t output_size(const Output *output)
{
    return output->size;
}

static bool reach_disk(Output *output)
{
    flush(output);
    errno = output->failure;
    return !output->failure &&
           (output->is_stream || fsync(output->descriptor) == 0 || errno == EINVAL);
}

Status output_sync(Output *output, Error *error)
{
    return reach_disk(output) ? STATUS_OK : fail_errno(error, "cannot write %s", output->path);
}

static bool take_name(Output *output)
{
    return output->is_stream || output->temporary[0] || claim_temporary_name(output, link_unnamed);
}

static bool take_place(Output *output)
{
    if (!output->is_stream && rename(output->temporary, output->target) != 0)
        return false;
    output->temporary[0] = '\0';
    return true;
}

Status output_commit(Output *const *outputs, size_t count, Error *error)
{
    static bool (*const steps[])(Output *) = {reach_disk, take_name, take_place};
    for (size_t step = 0; step < COUNT_OF(steps); step++)
        for (size_t i = 0; i < count; i++)
            if (!steps[step](outputs[i]))
                return fail_errno(error, "cannot write %s", outputs[i]->path);
    return STATUS_OK;
}

bool output_add_name(Output *output, const char *path)
{
    if (!claim_temporary_name(output, link_committed) || rename(output->temporary, path) != 0)
        return false;
    output->temporary[0] = '\0';
    return true;
}

void output_free(Output *output)
{
    if (!output)
        return;
    if (output->descriptor >= 0)
        close(output->descriptor);
    if (output->temporary[0])
        unlink(output->temporary);
    if (output->holds_signals)
        pthread_sigmask(SIG_SETMASK, &output->signals, NULL);
    memory_free(output);
}

Status output_write_file(const char *path, const void *data, size_t size, Error *error)
{
    Output *output;
    TRY(output_open(&output, path, error));
    output_write(output, data, size);
    Status status = output_commit(&output, 1, error);
    output_free(output);
    return status;
}

Status output_probe(const char *path, Error *error)
{
    /* Opening and closing a pipe would tell its reader that the output has ended. */
    struct stat old;
    if (stat(path, &old) == 0 && S_ISFIFO(old.st_mode))
        return STATUS_OK;
    Output *output;
    TRY(output_open(&output, path, error));
    output_free(output);
    return STATUS_OK;
}
