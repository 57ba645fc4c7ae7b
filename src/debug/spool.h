/* Tensors that a child process hands on, in a file without a name. */
#ifndef DEBUG_SPOOL_H
#define DEBUG_SPOOL_H

#include "ir/tensor.h"

/* A zeroed one may be closed. */
typedef struct {
    bool is_open;
    int descriptor;
    Mapping mapping;
} Spool;

Status spool_open(Spool *spool, Error *error);
void spool_close(Spool *spool);

/* Takes any tensor but one of strings. */
Status spool_append(const Spool *spool, size_t key, const Tensor *tensor, Error *error);

/*
 * Once, after the appending: sets `tensors[key]` to the last that was appended whole under each
 * key. They last until the spool is closed.
 */
Status spool_read(const Tensor **tensors, Arena *arena, Spool *spool, Error *error);

#endif
