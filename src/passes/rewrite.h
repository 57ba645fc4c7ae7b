/* Steps that several rewrites have in common. */
#ifndef PASSES_REWRITE_H
#define PASSES_REWRITE_H

#include "infer/operands.h"
#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/query.h"

/* A constant of up to this many bytes is about as cheap to store as a node. */
enum { SMALL_CONSTANT = 1024 };

/* Whether it is a proper use of a known operator, with a first output and no subgraph. */
bool node_is_plain(const Node *node);

/* A graph's output keeps its name, so only a node of that graph can take it over. */
bool value_can_forward(const Value *old, const Value *value);
/* Lets `value` stand in for `old`, which it equals. Then remove the node that made `old`. */
void value_forward(Value *old, Value *value);

/* Removes a node whose first output equals `value`, or leaves an Identity where one is needed. */
void node_bypass(Node *node, Value *value);
/* Gives the node's first output to the node that makes that input, and removes it. */
void node_merge_into_producer(Node *node, size_t index);
/* Keeps its name, its place and its outputs, but none of its attributes. */
void node_become(Node *node, const char *op_type, Value *const *inputs, size_t count);
/* Removes it; the outputs that are read become initializers. */
void node_become_constants(Node *node, const Tensor *const *tensors);

/* Sets an input, and removes the node that made the former one if nothing else needs it. */
void node_repoint(Node *node, size_t index, Value *value);
/* Sets an input to a new initializer; `role` ends its name. */
void node_set_constant(Node *node, size_t index, const char *role, const Tensor *tensor);
void node_set_constant_ints(Node *node, size_t index, const char *role, const int64_t *values,
                            size_t count);

/* The node that makes that input, if it has an input of its own; otherwise NULL. */
Node *node_feeder(const Node *node, size_t index);
/* The same, if it lies in the same graph and nothing else reads that input. */
Node *node_private_feeder(const Node *node, size_t index);

/* Makes `*axis` count from the front. False when it is out of range. */
bool axis_normalize(int64_t *axis, size_t rank);
/* A bit for each of the node's `axes`. False unless they are given, known, distinct and valid. */
bool node_axes_mask(uint64_t *mask, const Facts *facts, const Node *node, size_t rank);

/* Gives a Split the sizes of its parts in place of num_outputs. False unless they are numbers. */
bool split_list_sizes(const Facts *facts, Node *split);

#endif
