/* An order for analyses that flow forward, good for unsorted models too. */
#ifndef IR_SCHEDULE_H
#define IR_SCHEDULE_H

#include "ir/model.h"

/* Each node comes after those that it reads, and after the nodes of its own subgraphs. */
NodeList schedule_deep(Arena *arena, const Graph *graph);

#endif
