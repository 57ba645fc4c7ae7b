/* What models are run with when they are compared. */
#ifndef COMPARE_BENCH_H
#define COMPARE_BENCH_H

#include "data/samples.h"

typedef struct {
    Runtime *runtime;
    SampleSet samples;
    Workers workers; /* each runs whole samples, so no result depends on their number */
    Optimization optimization;
    const char *provider;
    Dataset *other_form; /* the same images, for a model that `samples` do not fit; may be NULL */
} Bench;

/* For a session that the bench's workers share. */
SessionOptions bench_session_options(const Bench *bench);
Status bench_open_session(Session **session, const Bench *bench, const Model *model, Error *error);

/* A session that also takes samples made for a twin whose inputs have other names or floats. */
typedef struct {
    Session *session;
    const Model *model; /* borrowed */
    Dataset *other_form;
} Runner;

Status runner_open(Runner *runner, const Bench *bench, const Model *model, Error *error);
/* For one run at a time, which gets all the bench's threads. */
Status runner_open_threaded(Runner *runner, const Bench *bench, const Model *model, Error *error);
void runner_close(Runner *runner);
/* The sample as this model takes it, or an error that shows both shapes. */
Status runner_feed(TensorList *inputs, Arena *arena, const Runner *runner, const Sample *sample,
                   Error *error);
/* Feeds it and runs it, as session_run does. */
Status runner_run(Results *results, const Runner *runner, const Sample *sample, Error *error);

#endif
