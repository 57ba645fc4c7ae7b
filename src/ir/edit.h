/*
 * The functions that change a graph.
 *
 * Out of memory, one that makes something returns NULL and fails the model's arena. Given NULL for
 * the thing to change, each does nothing. A rewrite can thus be written straight through, and its
 * driver asks model_status afterwards. Strings are copied; tensors and types are borrowed, and
 * belong in the model's arena.
 */
#ifndef IR_EDIT_H
#define IR_EDIT_H

#include "ir/model.h"

/* Graphs */

/* Belongs to no node until node_set_graph. */
Graph *graph_new(Model *model, const char *name);

void graph_add_input(Graph *graph, Value *value, const Type *type);
void graph_add_output(Graph *graph, Value *value, const Type *type);
void graph_set_output(Graph *graph, size_t index, Value *value);
void graph_remove_input(Graph *graph, size_t index);
void graph_remove_output(Graph *graph, size_t index);
void port_set_type(Port *port, const Type *type);

/* Values */

/* Undefined until it gets a producer, an initializer or a place among the inputs. */
Value *value_new(Graph *graph, const char *name);
void value_rename(Value *value, const char *name);
/* Sets its value_info; NULL drops it. */
void value_declare(Value *value, const Type *type);
/* Sets or replaces it, on a value without a producer; NULL drops it. */
void value_set_initializer(Value *value, const Tensor *tensor);
/* Moves a value without a producer, with its initializer. */
void value_move(Value *value, Graph *graph);
/* For a value that nothing produces or reads, and that is no input. */
void value_remove(Value *value);

/* Makes every node that reads `old` read `value`. Graph outputs stay. */
void value_replace_uses(Value *old, Value *value);
/* The same, but for `except`, which is typically the new node between the two. */
void value_replace_uses_except(Value *old, Value *value, const Node *except);

/* Nodes */

/* Inserted before `before`, or at the end when that is NULL. It has no name, input or output. */
Node *node_new(Graph *graph, Node *before, const char *op_type);
void node_rename(Node *node, const char *name);
void node_set_operator(Node *node, const char *domain, const char *op_type);

/* An index past the end grows the list, with omitted entries. `value` may be NULL. */
void node_set_input(Node *node, size_t index, Value *value);
void node_add_input(Node *node, Value *value);
void node_insert_input(Node *node, size_t index, Value *value);
/* The later inputs move up. */
void node_remove_input(Node *node, size_t index);

/* Takes `value` from its former producer, if any. The former output is left undefined. */
void node_set_output(Node *node, size_t index, Value *value);
/* Drops omitted entries from the end of the inputs and the outputs. */
void node_trim(Node *node);

/* Its outputs move with it. */
void node_move(Node *node, Graph *graph, Node *before);

/*
 * Removes it with its subgraphs. Outputs that nothing reads go too; the others are left undefined,
 * for the caller to give a new producer or an initializer.
 */
void node_remove(Node *node);

#endif
