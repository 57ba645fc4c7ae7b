/* Work in a child process, which may crash or hang, and of which nothing outlives the call. */
#ifndef DEBUG_CHILD_H
#define DEBUG_CHILD_H

#include <signal.h>

#include "base/text.h"

enum { CHILD_TAIL_SIZE = 16 << 10 };

typedef struct {
    void (*work)(void *user); /* the child exits with 0 when this returns */
    /* Asked often in the parent, and may be NULL. True starts the time limit anew. */
    bool (*has_advanced)(void *user);
    void *user;
    double seconds;
    const char *awaited; /* a stream is kept only up to the line with this text; may be NULL */
} ChildJob;

typedef enum { CHILD_EXITED, CHILD_SIGNALLED, CHILD_TIMED_OUT } ChildEnding;

typedef struct {
    ChildEnding ending;
    int code; /* the exit status or the signal */
    /* The end of what it wrote. */
    char out[CHILD_TAIL_SIZE], err[CHILD_TAIL_SIZE];
} ChildResult;

/*
 * The caller must have no other threads. An interrupt ends the child and all that it started, and
 * then takes its course; where the caller holds interrupts, the call fails.
 */
Status child_run(ChildResult *result, const ChildJob *job, Error *error);

/* "exited with 3", "was ended by signal 6 (Aborted)", "did not finish in 60 s". */
void text_append_ending(Text *text, const ChildResult *result, double seconds);

/* Zeroed memory that later children share with their parent, or NULL. */
void *shared_memory_new(size_t size);
/* Accepts NULL. */
void shared_memory_free(void *block, size_t size);

/* Ctrl-C and its kin wait between these two, so that there is time to clean up. They may nest. */
sigset_t interrupts_hold(void);
void interrupts_release(const sigset_t *former);
bool interrupt_is_waiting(void);

#endif
