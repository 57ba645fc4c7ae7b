/*
 * What a traced run has seen so far. Blame for a value that is not finite is passed forward as the
 * run goes, so it follows loops, and ends where a mask is used up.
 */
#ifndef DEBUG_BLAME_H
#define DEBUG_BLAME_H

#include "debug/tensor_summary.h"
#include "ir/model.h"

/* Pointers into the model hold in both processes. */
typedef struct {
    const Node *node;
    const Value *source;
    bool is_stored; /* the node only read it from a constant, as it would a mask */
} Blame;

typedef struct {
    TensorSummary latest;
    Blame blame; /* for the latest that was not finite */
} ValueState;

typedef struct {
    size_t entries;       /* into its subgraphs, since it began */
    const Graph *entered; /* the latest of them */
    bool is_noted;        /* the rest is from when it was first blamed */
    size_t iterations[MAX_GRAPH_DEPTH];
    size_t first_input; /* in RunState.noted_inputs */
} NodeState;

/* The arrays are in shared memory, so they survive a crash of the run. */
typedef struct {
    const Node **running;
    ValueState *values; /* by id, as is the next */
    NodeState *nodes;
    TensorSummary *noted_inputs;
    size_t size;
} RunState;

Status run_state_open(RunState *run, const Model *model, Error *error);
void run_state_close(RunState *run);

/* A constant is read when it is first asked for. */
ValueState *run_state_value(const RunState *run, const Value *value);
/* `tensor` is NULL for a value that is no tensor. */
void run_state_enter_value(const RunState *run, const Value *value, const Tensor *tensor);
/* Keeps the node's inputs and iterations as they are now. */
void run_state_note_node(const RunState *run, const Node *node);

#endif
