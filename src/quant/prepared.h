/* The repaired float model, with all that is known about it before any choice is made. */
#ifndef QUANT_PREPARED_H
#define QUANT_PREPARED_H

#include "analysis/flow/float_plan.h"
#include "base/parallel.h"
#include "ir/query.h"
#include "quant/options.h"
#include "quant/plan/layer.h"

typedef struct {
    NodeKind kind;
    FloatReason reason; /* that holds for every form and target */
    bool is_kept;       /* by --keep-float */
    bool is_forced;     /* by --quantize */
    bool can_run;       /* false from an operator of another runtime onwards */
    double work;        /* multiply-adds */
    bool is_unknown;    /* to the saved statistics, with no samples to calibrate it */
} NodeNotes;

typedef struct PreparedModel {
    Arena arena;
    const QuantOptions *options;
    Workers planners; /* no choice depends on their number */
    Model *model;
    Facts *facts;
    GraphList graphs; /* the main one, and all within it */
    ValueList flow;   /* their inputs and results, each after those that it is made from */
    const FloatPlan *plan;
    Activations activations;
    NodeNotes *notes; /* by node id */
    double work;      /* of all nodes */
    size_t repairs;
    StringList warnings; /* printable */
    Statistics statistics;
    struct Source *sources;    /* by value id; NULL without statistics */
    const double *noise_peaks; /* by value id: its largest magnitude on noise; or NULL */
} PreparedModel;

/* Repairs a clone of the model. Close it whether or not this succeeds. */
Status prepared_open(PreparedModel *prepared, const Model *model, const QuantOptions *options,
                     Error *error);
/* A copy that shares all but the statistics, of which it has none. Do not close it. */
PreparedModel prepared_uncalibrated(const PreparedModel *prepared);
void prepared_forget_statistics(PreparedModel *prepared);
void prepared_close(PreparedModel *prepared);

/* The nodes about which the quantizer makes choices, in the order of running; subgraphs too. */
#define FOR_EACH_PLANNED_NODE(node, prepared) FOR_EACH_NODE_DEEP(node, (prepared)->model->graph)

static inline const NodeNotes *notes_of(const PreparedModel *prepared, const Node *node)
{
    return &prepared->notes[node->id];
}

#endif
