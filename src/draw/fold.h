/* Which weights, Constants and Q/DQ pairs become a line in a neighbour's card. */
#ifndef DRAW_FOLD_H
#define DRAW_FOLD_H

#include "ir/model.h"

/* The sets are by id. */
typedef struct {
    bool *pinned_nodes, *pinned_values; /* these keep a card of their own */
    bool *folded_nodes;
} Folding;

/* Open it, pin what the picture is about, then decide. */
Status folding_open(Folding *folding, Arena *arena, const Model *model, Error *error);
/* Either may be NULL. */
void folding_pin(Folding *folding, const Node *node, const Value *value);
void folding_decide(Folding *folding, const Model *model);

/* Accepts NULL. */
bool node_is_folded(const Folding *folding, const Node *node);
/* Whether it is a constant that is written into the cards of its readers. */
bool value_is_folded(const Folding *folding, const Value *value);

/* Where a value comes from, looking through folded nodes. */
typedef struct {
    const Value *origin;
    const Node *quantize, *dequantize; /* passed on the way, or NULL */
} Provenance;

Provenance folding_provenance(const Folding *folding, const Value *value);

#endif
