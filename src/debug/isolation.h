/* Using the runtime in a child process, so that whatever befalls it is only a symptom. */
#ifndef DEBUG_ISOLATION_H
#define DEBUG_ISOLATION_H

#include "base/progress.h"
#include "runtime/runtime.h"

typedef enum {
    FAULT_NONE,
    FAULT_LOAD,
    FAULT_RUN,
    FAULT_CRASH, /* or a hang */
    FAULT_NON_FINITE,
    FAULT_OPTIMIZER,
} FaultKind;

typedef struct {
    FaultKind kind;
    bool is_hang, is_at_load;
    size_t sample;      /* unless it is at load */
    size_t output;      /* the one that is not finite, or that the optimizer changed */
    char message[1024]; /* not yet printable */
} Symptom;

/* As in JSON: "non-finite". */
const char *fault_kind_name(FaultKind kind);

/* No session of the runtime may be open in the parent, as its threads would not be inherited. */
typedef struct {
    Runtime *runtime;
    SessionOptions session;
    double seconds;           /* for loading, and for each run */
    const Progress *progress; /* may be NULL */
} Sandbox;

typedef struct Isolation Isolation;

/* Runs in the child, so its results go to shared memory or a file. It need free nothing. */
typedef Status IsolatedWork(void *user, Isolation *isolation, Error *error);

/*
 * A refusal, a crash or a hang of the runtime becomes the symptom, and any other failure of the
 * work the status. Progress is shown when there are several samples.
 */
Status isolate(Symptom *symptom, const Sandbox *sandbox, size_t samples, IsolatedWork *work,
               void *user, Error *error);

/* The work says what it is about to do. Only the first two are timed and blamed on the model. */
void isolation_begin_load(Isolation *isolation);
void isolation_begin_run(Isolation *isolation, size_t sample);
void isolation_begin_own_work(Isolation *isolation);
/* Gives the step that has begun so much more time. */
void isolation_allow(Isolation *isolation, double seconds);

/* Ends the child at once, with that symptom or with none. */
_Noreturn void isolation_end(Isolation *isolation, const Symptom *symptom);

#endif
