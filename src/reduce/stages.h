/* The stages of a reduction. Each offers candidates to reduction_try. */
#ifndef REDUCE_STAGES_H
#define REDUCE_STAGES_H

#include "reduce/reduce.h"

/* Takes the candidate, which may have run out of memory. If it shows the fault it is the best. */
Status reduction_try(bool *fails, Reduction *reduction, Reproducer *candidate, Error *error);
/* Whether the runtime gets to the end of it, whatever the outputs are. */
Status reproducer_runs(bool *runs, const Reproducer *reproducer, const Sandbox *sandbox,
                       Error *error);
/* Whether the fault shows only when every input has a tensor. */
bool reduction_needs_inputs(const Reduction *reduction);
void reduction_show_progress(const Reduction *reduction);

/* Tries a clone without metadata and doc strings and, if `renames`, with plain names. */
Status reduction_scrub(bool *fails, Reduction *reduction, const Reproducer *reproducer,
                       bool renames, Error *error);
/* Finds the few nodes of the main graph that the fault needs. */
Status reduction_cut(Reduction *reduction, Error *error);
/* Puts one subgraph in the place of the main graph, if the fault survives that. */
Status reduction_open_subgraph(bool *is_opened, Reduction *reduction, Error *error);
/* In the subgraphs that are left, puts constants for the nodes that the fault does not need. */
Status reduction_hollow_subgraphs(bool *is_changed, Reduction *reduction, Error *error);
Status reduction_shrink(Reduction *reduction, Error *error);
Status reduction_randomize(Reduction *reduction, Error *error);

#endif
