/* Lists that come through a pipe, as from <(find ...) or /dev/stdin. */
#ifndef DATA_LISTING_PIPE_H
#define DATA_LISTING_PIPE_H

#include "data/options.h"

bool path_is_pipe(const char *path);

/* All that comes, or came earlier if the `cache` remembers that. The cache may be NULL. */
Status pipe_read(Bytes *content, Arena *arena, PipeCache *cache, const char *path, Error *error);

#endif
