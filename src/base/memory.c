#include "base/memory.h"

#include <malloc.h>
#include <stdlib.h>

#include "base/seam.h"

void *memory_resize(void *block, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > PTRDIFF_MAX)
        return NULL;
    return seam_realloc(block, MAX(total, 1));
}

void *memory_new(size_t count, size_t size)
{
    void *block = memory_resize(NULL, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void memory_free(void *block)
{
    free(block);
}

void memory_give_back(void)
{
    malloc_trim(0);
}
