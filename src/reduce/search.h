/* Which of some nodes a fault needs, in about log n trials for the first and fewer for neighbours.
 */
#ifndef REDUCE_SEARCH_H
#define REDUCE_SEARCH_H

#include "ir/model.h"

/* Whether the fault shows with only those candidates that `kept` marks by id. */
typedef Status NodeTrial(bool *fails, void *user, const bool *kept, Error *error);

/* The candidates are in the order of running. Each trial that fails has fewer than the last. */
Status search_needed_nodes(const Model *model, NodeList candidates, NodeTrial *trial, void *user,
                           Error *error);

#endif
