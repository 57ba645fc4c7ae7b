/* What models are run with when they are compared. */
#ifndef COMPARE_RUNNING_RUNNER_H
#define COMPARE_RUNNING_RUNNER_H

#include "compare/running/adapted_run.h"
#include "data/samples.h"
#include "outputs/run.h"

typedef struct Metric Metric;

/* What the user says about how outputs are scored. Zeroed, nothing. */
typedef struct {
    const Metric *metric; /* in place of those that would claim the outputs */
    const char *decoder_path;
    const Model *decoder; /* read from there; runs after each model that it follows */
    bool limits_map_drop;
    double max_map_drop; /* in percent of the reference's mAP50-95 against the labels */
} Scoring;

typedef struct {
    Runtime *runtime;
    SampleSet samples;
    Workers workers; /* each runs whole samples, so no result depends on their number */
    Optimization optimization;
    const char *provider;
    Dataset *other_form; /* the same images, for a model that `samples` do not fit; may be NULL */
    bool uses_labels;    /* a detector is also scored against the label files */
    bool names_models;   /* an error begins with the path of the model at fault */
    bool is_quick;       /* for a search: only the scores are wanted */
    bool covers_padding; /* see padding.h */
    Scoring scoring;
} RunSetup;

/* For a session that the setup's workers share. */
SessionOptions setup_session_options(const RunSetup *setup);

/* Whose outputs a runner of `model` gives: the decoder, if one follows it. */
const Model *setup_judged_model(const RunSetup *setup, const Model *model);

/* A session that also takes samples made for a model whose inputs have other names or floats. */
typedef struct Runner {
    Session *session;
    const Model *model; /* borrowed */
    const char *name;   /* with which its errors begin; may be NULL */
    Dataset *other_form;
    ImageInputs images; /* for which samples hold pixels, and the model takes floats */
    int64_t batch;      /* unless 0, samples hold any number and the model takes only this */
    bool covers_padding;
    struct Runner *decoder; /* NULL unless the setup has one that follows the model */
    ModelRunList previewed; /* samples that need not be run again */
} Runner;

Status runner_open(Runner *runner, const RunSetup *setup, const Model *model, Error *error);
/* For one run at a time, which gets all the setup's threads. No decoder follows. */
Status runner_open_threaded(Runner *runner, const RunSetup *setup, const Model *model,
                            Error *error);
void runner_close(Runner *runner);
/* The sample itself, or the same pictures in the other form if only that can fit the model. */
Status runner_sample(Sample *own, Arena *arena, const Runner *runner, const Sample *sample,
                     Error *error);
/* The inputs of one run on it, or an error that shows both shapes. */
Status runner_feed(TensorList *inputs, Arena *arena, const Runner *runner, const Sample *sample,
                   Error *error);
/* Feeds it and runs it, as session_run does, and then any decoder. */
Status runner_run(Results *results, const Runner *runner, const Sample *sample, Error *error);
/* Runs a decoder on a model's outputs, and on those of the sample's inputs that it reads. */
Status decoder_run(Results *results, Arena *arena, const Runner *decoder, const Sample *sample,
                   const TensorList *outputs, Error *error);

#endif
