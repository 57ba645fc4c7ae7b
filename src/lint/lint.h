/* Examines a model with the rules. A finding is data; report/ and draw/ show it. */
#ifndef LINT_LINT_H
#define LINT_LINT_H

#include "infer/facts.h"

typedef struct Lint Lint;
struct Target;

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR, SEVERITY_COUNT } Severity;

/* What onnx-prune can do about a finding. */
typedef struct {
    const char *pass;
    bool is_safe;            /* plain onnx-prune removes the finding and keeps the outputs */
    const char *description; /* an imperative phrase: "remove the input" */
    const char *options;     /* what onnx-prune needs for it, such as "--shield"; or NULL */
} Fix;

typedef struct {
    const char *name;
    Severity severity; /* the highest that its findings have */
    bool needs_target;
    /* The manual. Plain text; a blank line parts paragraphs. */
    const char *summary; /* a phrase of at most 56 characters, without a full stop */
    const char *detects; /* when it fires, and the near misses for which it does not */
    const char *harm;    /* why that matters */
    const char *remedy;
    void (*check)(Lint *lint);
} Rule;

/* A few words about one tensor, to be drawn beside it. */
typedef struct {
    const Value *value;
    const char *text;
} Remark;

/* The strings are printable. The model and the facts must outlive it. */
typedef struct {
    const Rule *rule;
    Severity severity;
    const Graph *graph;
    const Node *node;          /* may be NULL */
    const Value *tensor;       /* may be NULL */
    const char *message;       /* where and what, in one line without a full stop */
    StringList details;        /* lines of evidence; a tab parts columns */
    StringList local_details;  /* the same without folders, or empty if they name none */
    const char *consequence;   /* sentences: what it will cause; may be NULL */
    const char *help;          /* sentences: what to do; may be NULL */
    StringList commands;       /* to run, quoted for a shell */
    StringList local_commands; /* the same, run in the model's folder, which they do not name */
    const Fix *fix;            /* may be NULL */
    NodeList path;             /* other nodes that help to cause it */
    VECTOR(Remark) labels;
} Finding;

typedef struct {
    StringList select;           /* names of rules; none means all */
    StringList ignore;           /* likewise; none means none */
    const struct Target *target; /* NULL leaves out the rules that need one */
} LintOptions;

typedef struct {
    Arena arena;
    const Model *model;
    VECTOR(Finding *) findings; /* the gravest first, then by rule, then as the rule found them */
    size_t counts[SEVERITY_COUNT];
} LintResult;

/* `facts` are the model's. `options` may be NULL. On failure there is nothing to free. */
Status lint_model(LintResult *result, const Model *model, const Facts *facts,
                  const LintOptions *options, Error *error);
void lint_result_free(LintResult *result);

/* Fails, with suggestions, if a name in the options is not a rule's. */
Status lint_options_check(const LintOptions *options, Error *error);

/* The rules in the manual's order; NULL past the last. */
const Rule *rule_at(size_t index);
/* Fails with suggestions. */
Status rule_find(const Rule **rule, const char *name, Error *error);

const char *severity_name(Severity severity);

/* "main", or the way there, such as "main/If_3.then_branch" or "function local.Twice". */
const char *graph_location(Arena *arena, const Graph *graph);

#endif
