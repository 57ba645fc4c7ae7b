/* Spreading work over threads. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include "base/error.h"
#include "base/progress.h"

typedef struct {
    size_t threads; /* 0 is one for each core */
    const Progress *progress;
    const char *stage;
} Workers;

/* How many workers `jobs` jobs get: at least 1. They are numbered from 0. */
size_t workers_count(const Workers *workers, size_t jobs);

typedef Status Job(void *user, size_t index, size_t worker, Error *error);

/* Jobs start in order. A failure stops the rest, and that of the lowest index is reported. */
Status parallel_for(const Workers *workers, size_t count, Job *job, void *user, Error *error);

#endif
