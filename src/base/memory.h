/* Heap blocks with one owner. All return NULL on failure, and never for a size of 0. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "base/macros.h"

/* Zeroed. */
void *memory_new(size_t count, size_t size);
/* New bytes are not zeroed. On failure `block` stays valid. */
void *memory_resize(void *block, size_t count, size_t size);
void memory_free(void *block);
/* Returns freed pages to the system, since other threads would not reuse them. */
void memory_give_back(void);

#endif
