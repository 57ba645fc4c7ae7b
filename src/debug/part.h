/* Any set of a model's nodes as a model of its own, and the search for a small one. */
#ifndef DEBUG_PART_H
#define DEBUG_PART_H

#include "infer/facts.h"

/* A clone after those passes of onnx-prune, and sorted; NULL if the model is too broken for them.
 */
Status model_clone_after(Model **clone, const Model *model, const char *const *passes, size_t count,
                         Error *error);

/* Likewise, with its functions inlined. */
Status model_clone_inlined(Model **clone, const Model *model, Error *error);

/*
 * A clone with only those nodes of the sorted main graph that `kept` marks by id. What they read
 * from the others becomes an input, and what only the others read an output, of the inferred type
 * or with none. Inputs, weights and functions that nothing needs are dropped.
 */
Status model_part(Model **part, const Model *model, const Facts *facts, const bool *kept,
                  Error *error);

/* Also marks all that the marked nodes of a sorted graph depend on. */
void nodes_keep_ancestors(bool *kept, Arena *arena, const Graph *graph);

/* One healthy node of that operator, under the versions of `like`, with inputs of float32[1,2,4,4].
 */
Status model_of_one_node(Model **model, const Model *like, const char *op_type, size_t inputs,
                         Error *error);

typedef Status Predicate(bool *holds, void *user, size_t number, Error *error);

/* The least number from `low` on for which it holds, taking for granted that it does for `high`. */
Status bisect(size_t *least, size_t low, size_t high, Predicate *predicate, void *user,
              Error *error);

#endif
