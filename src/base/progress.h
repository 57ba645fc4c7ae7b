/* How long work tells its caller where it is. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include <stddef.h>

typedef struct {
    void (*report)(void *user, const char *stage, size_t done, size_t total);
    void *user;
} Progress;

/* `progress` may be NULL. A stage ends by reporting `done` equal to `total`. */
static inline void progress_report(const Progress *progress, const char *stage, size_t done,
                                   size_t total)
{
    if (progress && progress->report)
        progress->report(progress->user, stage, done, total);
}

#endif
