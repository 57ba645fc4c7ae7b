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
    size_t first_input; /* in Ledger.noted_inputs */
} NodeState;

/* The arrays are in shared memory, so they survive a crash of the run. */
typedef struct {
    const Node **running;
    ValueState *values; /* by id, as is the next */
    NodeState *nodes;
    TensorSummary *noted_inputs;
    size_t size;
} Ledger;

Status ledger_open(Ledger *ledger, const Model *model, Error *error);
void ledger_close(Ledger *ledger);

/* A constant is read when it is first asked for. */
ValueState *ledger_value(const Ledger *ledger, const Value *value);
/* `tensor` is NULL for a value that is no tensor. */
void ledger_enter_value(const Ledger *ledger, const Value *value, const Tensor *tensor);
/* Keeps the node's inputs and iterations as they are now. */
void ledger_note_node(const Ledger *ledger, const Node *node);

#endif
