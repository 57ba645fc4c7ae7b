/* The diagram of a whole model, subgraphs included. */
#ifndef DRAW_COMPOSE_H
#define DRAW_COMPOSE_H

#include "draw/diagram.h"
#include "draw/fold.h"
#include "infer/facts.h"

typedef struct {
    Diagram diagram;
    const Facts *facts;
    const Folding *folding;
    Card **node_cards;  /* by id; NULL for a folded node */
    Card **value_cards; /* by id: the card that makes it, or NULL */
} Composition;

Status compose(Composition *composition, Arena *arena, const Model *model, const Facts *facts,
               const Folding *folding, Error *error);

/* The card that shows it, also when it is folded. NULL for NULL, and for what no card shows. */
Card *composition_node_card(const Composition *composition, const Node *node);
Card *composition_value_card(const Composition *composition, const Value *value);

#endif
