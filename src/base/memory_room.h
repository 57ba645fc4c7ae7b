/* How much more memory this process may take. */
#ifndef BASE_MEMORY_ROOM_H
#define BASE_MEMORY_ROOM_H

#include "base/macros.h"

/* In bytes; infinite where nothing is known to limit it. */
typedef struct {
    double resident;  /* by what the machine has free, and by the limits of containers and jobs */
    double addresses; /* by `ulimit -v` */
} MemoryRoom;

/* `root` holds "proc" and "sys"; it is "" for this machine. */
MemoryRoom memory_room(const char *root);

/* How many threads fit that each need `bytes`: at least 1. */
size_t memory_room_threads(MemoryRoom room, double bytes);

#endif
