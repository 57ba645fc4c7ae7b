/* The nodes with which ONNX Runtime moves a map into blocks of channels, and out of them. */
#ifndef QUANT_CALIBRATE_REORDERS_H
#define QUANT_CALIBRATE_REORDERS_H

#include "quant/prepared.h"

#define BLOCKED_DOMAIN "com.microsoft.nchwc"

void node_become_reorder(Node *node, int64_t channels);

/* The map in blocks from which the value is reordered, or NULL. */
Value *blocked_twin(const Value *value);

/*
 * The runtime leaves its blocks for a Split, and so for the Adds and Concats that follow, though
 * whole blocks can be parted and joined as they are. `graph` is what it made of the prepared model.
 */
void remove_needless_reorders(Graph *graph, size_t lanes, const PreparedModel *prepared);

#endif
