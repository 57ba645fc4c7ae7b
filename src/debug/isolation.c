#include "debug/isolation.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "debug/child.h"
#include "debug/wording.h"

typedef enum { STAGE_OWN_WORK, STAGE_LOAD, STAGE_RUN } Stage;

/* In shared memory. */
struct Isolation {
    _Atomic Stage stage;
    atomic_size_t steps, sample;
    _Atomic double untimed_until;
    bool has_ended;
    Symptom symptom;
    Status status;
    Error error;
};

typedef struct {
    Isolation *shared;
    const Sandbox *sandbox;
    IsolatedWork *work;
    void *user;
    size_t samples, steps_seen;
} Supervisor;

const char *fault_kind_name(FaultKind kind)
{
    static const char *const names[] = {"none", "load", "run", "crash", "non-finite", "optimizer"};
    return names[kind];
}

void isolation_begin_load(Isolation *isolation)
{
    isolation->stage = STAGE_LOAD;
    isolation->steps++;
}

void isolation_begin_run(Isolation *isolation, size_t sample)
{
    isolation->sample = sample;
    isolation->stage = STAGE_RUN;
    isolation->untimed_until = 0;
    isolation->steps++;
}

void isolation_begin_own_work(Isolation *isolation)
{
    isolation->stage = STAGE_OWN_WORK;
}

void isolation_allow(Isolation *isolation, double seconds)
{
    isolation->untimed_until = clock_seconds() + seconds;
}

void isolation_end(Isolation *isolation, const Symptom *symptom)
{
    if (symptom)
        isolation->symptom = *symptom;
    isolation->has_ended = true;
    _exit(0);
}

static void work_in_child(void *user)
{
    const Supervisor *supervisor = user;
    Isolation *shared = supervisor->shared;
    shared->status = supervisor->work(supervisor->user, shared, &shared->error);
    isolation_end(shared, NULL);
}

static bool has_advanced(void *user)
{
    Supervisor *supervisor = user;
    const Isolation *shared = supervisor->shared;
    size_t seen = supervisor->steps_seen;
    supervisor->steps_seen = shared->steps;
    if (supervisor->samples > 1 && supervisor->steps_seen != seen)
        progress_report(supervisor->sandbox->progress, "running", shared->sample,
                        supervisor->samples);
    return supervisor->steps_seen != seen || shared->stage == STAGE_OWN_WORK ||
           clock_seconds() < shared->untimed_until;
}

/* What the runtime itself said, or NULL if the failure is ours. */
static const char *words_of_runtime(const Sandbox *sandbox, const Error *error)
{
    char mark[64];
    snprintf(mark, sizeof mark, "ONNX Runtime %s: ", runtime_version(sandbox->runtime));
    const char *found = strstr(error->message, mark);
    return found ? found + strlen(mark) : NULL;
}

static Status read_crash(Symptom *symptom, const Supervisor *supervisor, const ChildResult *result,
                         Error *error)
{
    Text ending = {0};
    text_append_ending(&ending, result, supervisor->sandbox->seconds);
    symptom->kind = FAULT_CRASH;
    symptom->is_hang = result->ending == CHILD_TIMED_OUT;
    snprintf(symptom->message, sizeof symptom->message, "%s the model %s",
             symptom->is_at_load ? "loading" : "running", text_string(&ending));
    Status status =
        supervisor->shared->stage != STAGE_OWN_WORK
            ? text_status(&ending, error)
            : fail(error, STATUS_IO, "the process that runs the model %s", text_string(&ending));
    text_free(&ending);
    return status;
}

static Status supervise(Symptom *symptom, Supervisor *supervisor, Error *error)
{
    ChildJob job = {work_in_child, has_advanced, supervisor,
                    .seconds = supervisor->sandbox->seconds};
    ChildResult result;
    TRY(child_run(&result, &job, error));
    const Isolation *shared = supervisor->shared;
    if (shared->has_ended && shared->status == STATUS_OK) {
        *symptom = shared->symptom;
        return STATUS_OK;
    }
    *symptom = (Symptom){.is_at_load = shared->stage == STAGE_LOAD, .sample = shared->sample};
    if (!shared->has_ended)
        return read_crash(symptom, supervisor, &result, error);
    const char *words = words_of_runtime(supervisor->sandbox, &shared->error);
    if (!words || shared->stage == STAGE_OWN_WORK) {
        *error = shared->error;
        return shared->status;
    }
    symptom->kind = symptom->is_at_load ? FAULT_LOAD : FAULT_RUN;
    Text plain = {0};
    text_append_runtime_words(&plain, words);
    snprintf(symptom->message, sizeof symptom->message, "%s", text_string(&plain));
    Status status = text_status(&plain, error);
    text_free(&plain);
    return status;
}

Status isolate(Symptom *symptom, const Sandbox *sandbox, size_t samples, IsolatedWork *work,
               void *user, Error *error)
{
    Supervisor supervisor = {shared_memory_new(sizeof(Isolation)), sandbox, work, user, samples, 0};
    if (!supervisor.shared)
        return fail_memory(error);
    Status status = supervise(symptom, &supervisor, error);
    if (samples > 1)
        progress_report(sandbox->progress, "running", samples, samples);
    shared_memory_free(supervisor.shared, sizeof(Isolation));
    return status;
}
