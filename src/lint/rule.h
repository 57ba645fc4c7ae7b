/*
 * What a rule is written with. A rule is a file in lint/rules that defines one `const Rule`, which
 * lint/rules.h declares and lint/rules.c lists.
 *
 * Nothing here fails: out of memory, the arena remembers it and lint_model reports it.
 */
#ifndef LINT_RULE_H
#define LINT_RULE_H

#include "analysis/flow/liveness.h"
#include "analysis/values/ranges.h"
#include "analysis/weights/weights.h"
#include "ir/query.h"
#include "lint/rules.h"

struct Lint {
    Arena *arena;   /* the result's */
    Arena *scratch; /* emptied after each rule */
    const Model *model;
    const Facts *facts;
    const struct Target *target; /* may be NULL */
    GraphList graphs;            /* the main graph and those nested in it */
    GraphList all_graphs;        /* and those of the functions, of which there are no facts */
    Weights *weights;
    bool is_quantized; /* it has Q, DQ or an integer kernel */

    /* Private to lint/. */
    const Rule *rule;
    LintResult *result;
    const Ranges *ranges;
    Liveness liveness;
    struct CommandFiles {
        const char *model, *pruned, *quantized; /* quoted for a shell */
    } files, local_files;
    Finding spare;
};

/* Whether a quantizer has yet to come, and will see the node: neither shielded nor dead. */
bool lint_awaits_quantizer(Lint *lint, const Node *node);

/* Whether ONNX Runtime will run the model, as it does unless --target says otherwise. */
bool lint_runs_on_ort(const Lint *lint);

/* Each is computed on first use. */
const Liveness *lint_liveness(Lint *lint);
const Ranges *lint_ranges(Lint *lint);

/*
 * Each adds a finding of the rule's severity, for the rule to fill in, and never returns NULL.
 * Names from the model go into the message only through lint_node, lint_name or printable.
 */
Finding *lint_at_node(Lint *lint, const Node *node, const char *format, ...) PRINTF_LIKE(3);
/* The finding's node is the value's producer. */
Finding *lint_at_value(Lint *lint, const Value *value, const char *format, ...) PRINTF_LIKE(3);
Finding *lint_at_graph(Lint *lint, const Graph *graph, const char *format, ...) PRINTF_LIKE(3);

void lint_detail(Lint *lint, Finding *finding, const char *format, ...) PRINTF_LIKE(3);
/* Sets the fix, which is borrowed, and adds the onnx-prune command that applies it. */
void lint_fix(Lint *lint, Finding *finding, const Fix *fix);
/* Adds the onnx-quant command for this model. `options` may be NULL. */
void lint_suggest_quant(Lint *lint, Finding *finding, const char *options);

void lint_label(Lint *lint, Finding *finding, const Value *value, const char *text);
/* Adds a node, unless it is NULL, to the path. */
void lint_blame(Lint *lint, Finding *finding, const Node *node);
/* Adds the nearest nodes that lead to the value, back to the weighted ones; a few dozen at most. */
void lint_blame_ancestors(Lint *lint, Finding *finding, const Value *value);

/* Adds the way back to the node, such as an NMS, that can leave the value empty. */
void lint_blame_emptiness(Lint *lint, Finding *finding, const Value *value);

/* Hides from ONNX Runtime's quantizer what must stay float. */
extern const Fix shield_fix;
/* Returns to float what should never have been quantized. */
extern const Fix rescue_fix;
/* The safe fix that makes an initializer of a value known before the model runs, or NULL. */
const Fix *lint_folding_fix(const Lint *lint, const Value *value);

/* For messages: "Concat '/head/Concat_3'", "'boxes'" and "[1,4,8400]". */
const char *lint_node(Lint *lint, const Node *node);
const char *lint_name(Lint *lint, const Value *value);
const char *lint_shape(Lint *lint, const Value *value);
/* "ai.onnx" for the empty name. */
const char *lint_domain(Lint *lint, const char *domain);

#endif
