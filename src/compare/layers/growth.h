/* Where the error of a list of layers comes from: one jump, or many small steps. */
#ifndef COMPARE_LAYERS_GROWTH_H
#define COMPARE_LAYERS_GROWTH_H

#include "compare/layers/layers.h"

/* Sets `jump`, `decay` and `worst` from the layers, which must then stay where they are. */
void growth_find(LayerComparison *comparison, Arena *scratch);

#endif
