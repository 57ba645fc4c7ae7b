/*
 * The two places where the library asks the system for memory and for disk space. A test program
 * links its own definitions in place of seam.c and makes them fail, so no state is needed here.
 */
#ifndef BASE_SEAM_H
#define BASE_SEAM_H

#include <sys/types.h>

void *seam_realloc(void *block, size_t size);
ssize_t seam_write(int descriptor, const void *data, size_t size);

/* The largest chunk that an arena carves up. With 0, every request reaches seam_realloc. */
size_t seam_arena_chunk_size(void);

#endif
