#include "base/seam.h"

#include <stdlib.h>
#include <unistd.h>

void *seam_realloc(void *block, size_t size)
{
    return realloc(block, size);
}

ssize_t seam_write(int descriptor, const void *data, size_t size)
{
    return write(descriptor, data, size);
}

size_t seam_arena_chunk_size(void)
{
    return (size_t)256 << 10;
}
