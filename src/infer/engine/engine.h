/* What the parts of the inference engine share. */
#ifndef INFER_ENGINE_ENGINE_H
#define INFER_ENGINE_ENGINE_H

#include "infer/notes.h"
#include "infer/rule.h"
#include "infer/symbols.h"

typedef enum {
    DEMAND_EQUAL,
    DEMAND_BROADCAST, /* equal, or one of them 1 */
    DEMAND_AT_LEAST,
} DemandKind;

/* A relation between input sizes that every run satisfies. Conditions put these into words. */
typedef struct {
    DemandKind kind;
    const Expr *sizes[2];
    const Node *node;
    Place places[2];
} Demand;

struct Facts {
    Arena arena;
    const Model *model;
    size_t edits;
    ExprPool *pool;
    const Fact **by_id; /* NULL where nothing is known */
    size_t count;
    ExprVector input_sizes;
    VECTOR(Demand) demands;
    Notes notes;
};

typedef struct Call Call;

struct Call {
    const Node *node; /* with its own references filled in */
    const Function *function;
    const Call *outer;
};

struct Engine {
    Facts *facts;
    Arena scratch;
    Table orders;    /* of nodes, by graph */
    Table demanded;  /* the demands made so far */
    bool *from_data; /* by value: whether its contents follow the contents of the model's inputs */
    const Call *call;
    const Node *blamed; /* the node being inferred, or the outermost call that led to it */
    bool has_conflict;  /* at the node being inferred */
    size_t depth;       /* of subgraphs and calls */
    size_t uncertain;   /* how many of those may not run */
    size_t visits_left; /* for nodes inside them, which loops and calls visit many times */
    size_t elements_left;
};

extern const Fact unknown_fact;

/* engine.c */
const NodeList *engine_order(Engine *engine, const Graph *graph);
/* The facts of its inputs are set by the caller. False when the work allowed is used up. */
bool engine_run_graph(Engine *engine, const Graph *graph);
/* Forgets the facts of the graph and of those nested in it. */
void engine_forget(Engine *engine, const Graph *graph);

static inline void engine_set(Engine *engine, const Value *value, const Fact *fact)
{
    if (value)
        engine->facts->by_id[value->id] = fact;
}

/* sources.c */
void engine_set_model_inputs(Engine *engine);
const Fact *infer_stored_fact(Inference *in, const Tensor *tensor);

/* call.c */
void infer_call(Inference *in, const Function *function);
/* The node as the current call sees it. */
const Node *engine_bind_node(Engine *engine, const Node *node);

/* common/branch.c */
const Fact *infer_graph_output(Inference *in, const Graph *graph, size_t index);

/* constants.c */
void infer_constants(Inference *in, const Op *op);

/* demand.c */
bool demand_holds(const Demand *demand, const Bindings *bindings);

/* These write the notes, once all facts are there. */
void note_conditions(Facts *facts);
void note_claims(Engine *engine);
void note_losses(Engine *engine);

#endif
