#include "data/listing/pipe.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_MEBIBYTES = 256 };

bool path_is_pipe(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISFIFO(file.st_mode);
}

static Status drain(Text *text, int descriptor, const char *path, Error *error)
{
    char block[BUFSIZ];
    for (ssize_t size; (size = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof block))) != 0;) {
        if (size < 0)
            return fail_errno(error, "%s", path);
        text_append_bytes(text, block, (size_t)size);
        TRY(text_status(text, error));
        if (text->length > (size_t)MOST_MEBIBYTES << 20)
            return fail(error, STATUS_INVALID, "%s: the list is over the limit of %d MiB", path,
                        MOST_MEBIBYTES);
    }
    return text->length > 0
               ? STATUS_OK
               : fail(error, STATUS_INVALID, "%s: nothing came through the pipe", path);
}

static Status read_whole(Bytes *content, Arena *arena, const char *path, Error *error)
{
    /* Opening must not wait for a writer that may never come, but reading waits for a slow one. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return fail_errno(error, "%s", path);
    fcntl(descriptor, F_SETFL, O_RDONLY);
    Text text = {0};
    Status status = drain(&text, descriptor, path, error);
    close(descriptor);
    if (status == STATUS_OK)
        *content = (Bytes){arena_copy(arena, text.data, text.length, 1), text.length};
    text_free(&text);
    return status == STATUS_OK ? arena_status(arena, error) : status;
}

Status pipe_read(Bytes *content, Arena *arena, PipeCache *cache, const char *path, Error *error)
{
    if (!cache)
        return read_whole(content, arena, path, error);
    const Bytes *kept = table_get(&cache->contents, path);
    if (kept) {
        *content = *kept;
        return STATUS_OK;
    }
    TRY(read_whole(content, cache->arena, path, error));
    table_put(&cache->contents, cache->arena, arena_strdup(cache->arena, path),
              arena_copy(cache->arena, content, 1, sizeof *content));
    return arena_status(cache->arena, error);
}
