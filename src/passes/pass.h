/* What a pass is, what it is given, and how it says what it changed. */
#ifndef PASSES_PASS_H
#define PASSES_PASS_H

#include "infer/facts.h"
#include "passes/weight_store.h"

typedef struct Pass Pass;

/* The strings are printable. */
typedef struct {
    const Pass *pass;
    const char *text; /* "removed the empty input '482' of Concat 'Concat_7'" */
} Change;

/* A zeroed log is empty. */
typedef struct {
    Arena arena;
    VECTOR(Change) changes;
    StringList warnings; /* what was left undone, and why */
} ChangeLog;

void change_log_free(ChangeLog *log);

/* Called after each pass or single rewrite that changed the model. A failure ends the run. */
typedef Status PassHook(void *user, const Model *model, const Pass *pass, Error *error);

typedef struct {
    Model *model;
    ChangeLog *log;
    const Pass *pass; /* the one that is running */
    Arena scratch;    /* emptied after each pass */
    int64_t opset;    /* the version of ONNX's own domain to convert to; 0 for none */
    bool only_fatal;  /* repair only what stops a runtime, where a pass can do more */
    Facts *facts;     /* use pass_facts */
    WeightStore weights;
    PassHook *after_pass;
    void *user;
} PassContext;

/*
 * A pass leaves a well-formed model well formed, and never changes what an existing value holds.
 * Facts therefore stay true while it works, although they say nothing of the values that it makes.
 */
struct Pass {
    const char *name;    /* as users type it: "dead-nodes" */
    const char *summary; /* one line, in the imperative: "remove nodes that nothing reads" */
    /* Either this, for the whole model. The driver asks the arenas about memory. */
    Status (*run)(PassContext *context, Error *error);
    /* Or this, which looks at one node and those that feed it, and says if it changed them. */
    bool (*rewrite)(PassContext *context, const Facts *facts, Node *node);
};

/* After a failure of these two the model may be half rewritten, and must not be used. */
Status pass_run(PassContext *context, const Pass *pass, Error *error);
/* Offers each node to all these rewrites in turn, so that one sweep undoes any nesting of them. */
Status passes_sweep(PassContext *context, const Pass *const *passes, size_t count, Error *error);

/* Whether the model, the log and the scratch arena have had the memory that they needed. */
Status pass_status(const PassContext *context, Error *error);
/* Frees the facts and the scratch memory; the model and the log are the caller's. */
void pass_context_close(PassContext *context);

/* The facts of the model as it is now. Ask once, before editing: each call may infer anew. */
Status pass_facts(const Facts **facts, PassContext *context, Error *error);

/* The main graph and those nested in it, outer ones first, without what a shield holds. */
GraphList pass_graphs(PassContext *context);

/* Every edit is reported: in the past tense, with names made printable, and no full stop. */
void pass_report(PassContext *context, const char *format, ...) PRINTF_LIKE(2);
void pass_warn(PassContext *context, const char *format, ...) PRINTF_LIKE(2);

/* For reports, in the scratch arena: "Conv 'stem'" and "'weight'". */
const char *pass_node_name(PassContext *context, const Node *node);
const char *pass_value_name(PassContext *context, const Value *value);

#endif
