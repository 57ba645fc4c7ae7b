/* Shrinking a model while its fault remains, into one that can be published. */
#ifndef REDUCE_REDUCE_H
#define REDUCE_REDUCE_H

#include "debug/diagnose.h"
#include "reduce/user_command.h"

typedef struct {
    const Model *model;
    Dataset *dataset; /* may be NULL with a command, as may the sandbox's runtime */
    const Sandbox *sandbox;
    const UserCommand *command; /* NULL looks for a fault of onnx-run's */
    /* Called when a stage has changed the best reproducer, and when one fails or is interrupted. */
    Status (*save)(void *user, Error *error);
    void *user;
} ReduceOptions;

typedef struct {
    ReduceOptions options;
    /* The fault of the whole model: one or the other. */
    Diagnosis diagnosis;
    CommandResult failure;
    bool must_run; /* the runtime runs the model that the command fails on */

    const Model *start;  /* with the user's names, and the ids that all reproducers share */
    const Node *culprit; /* in that, or NULL */
    Reproducer best;     /* it has no model until one without metadata has shown the fault */
    char message[1024];  /* the fault as the best shows it; not yet printable */
    bool keeps_names;
    bool *is_random; /* by value id, or NULL before any tensor was replaced */
    bool is_finished;

    size_t trials, stage;
    bool is_saved;
    Model *sorted; /* owns `start`, unless the diagnosis does */
    Arena arena;
} Reduction;

/* The caller holds back interrupts; one fails the call. Free the reduction whatever the outcome. */
Status model_reduce(Reduction *reduction, const ReduceOptions *options, Error *error);
void reduction_free(Reduction *reduction);

/* As in JSON: a kind of onnx-run's, or "command". */
const char *reduction_fault_kind(const Reduction *reduction);

#endif
