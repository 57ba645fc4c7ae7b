/* Dividing a large model into a screenful of blocks, and drawing those. */
#ifndef DRAW_BLOCKS_H
#define DRAW_BLOCKS_H

#include "draw/compose.h"

typedef struct {
    const char *scope; /* printable; NULL when the block has no name of its own */
    VECTOR(const Card *) members;
} Block;

typedef struct {
    VECTOR(Block *) blocks;
    Block **of_card; /* by index */
} Partition;

/*
 * Puts every card in one block: by the scopes in the nodes' names where those divide the model
 * well, and otherwise by cutting it where the fewest tensors pass. `diagram` is the
 * composition's, or begins with the same cards.
 */
Status partition_cards(Partition *partition, const Diagram *diagram, const Composition *whole,
                       const Model *model, Error *error);

/* A card for each block, and one arrow for all between two blocks; wrapped to fit a screen. */
Status diagram_collapse(Diagram *overview, const Diagram *whole, const Partition *partition,
                        Error *error);

#endif
