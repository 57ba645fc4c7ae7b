/* The repaired float model, with all that is known about it before any choice is made. */
#ifndef QUANT_SUBJECT_H
#define QUANT_SUBJECT_H

#include "analysis/flow/float_plan.h"
#include "quant/options.h"
#include "quant/plan/layer.h"

/* Why a node stays float. Zeroed, nothing holds it back. */
typedef struct {
    const char *name; /* for JSON */
    const char *text; /* completes "stays float because it ..." */
} Hold;

typedef struct {
    NodeKind kind;
    Hold hold;      /* by the plan, or because it has no integer form; the same for every target */
    bool is_kept;   /* by --keep-float */
    bool is_forced; /* by --quantize */
    bool can_run;   /* false from an operator of another runtime onwards */
    double work;    /* multiply-adds */
} NodeNotes;

typedef struct {
    Arena arena;
    const QuantOptions *options;
    Model *model;
    Facts *facts;
    const FloatPlan *plan;
    NodeNotes *notes; /* by node id */
    double work;      /* of all nodes */
    size_t repairs;
    StringList warnings; /* printable */
    Statistics statistics;
} Subject;

/* Repairs a clone of the model. Close the subject whether or not this succeeds. */
Status subject_open(Subject *subject, const Model *model, const QuantOptions *options,
                    Error *error);
void subject_close(Subject *subject);

static inline const NodeNotes *notes_of(const Subject *subject, const Node *node)
{
    return &subject->notes[node->id];
}

/* A clone of `model` whose only outputs are the twins of `values`, without what they do not need.
 */
Status clone_up_to(Model **part, const Model *model, const ValueList *values, Error *error);

#endif
