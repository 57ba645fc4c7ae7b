/* Cutting out a part of a model. */
#ifndef PASSES_CUT_CUT_H
#define PASSES_CUT_CUT_H

#include "passes/pass.h"

/*
 * Makes the values `from` inputs, makes the values `to` the only outputs, and removes all that the
 * outputs no longer need, inputs included. All are values of the main graph, which is sorted. With
 * no `to`, the outputs that depend on `from` stay.
 *
 * New inputs and outputs get their inferred types, or failing that their declared ones. An input
 * whose element type is unknown is refused; such an output is left without a type, and warned of.
 */
Status model_cut(Model *model, const ValueList *from, const ValueList *to, ChangeLog *log,
                 Error *error);

/*
 * The same for names that a user typed, on any model. A node's name stands for its outputs in `to`,
 * and for its computed inputs in `from`. Each may be a list with commas, and what names nothing
 * is tried as an operator or a shell pattern. With no names it does nothing.
 */
Status model_cut_by_names(Model *model, const StringList *from, const StringList *to,
                          ChangeLog *log, Error *error);

/* A clone whose only outputs are its own copies of `values`, without what they do not need. */
Status model_clone_up_to(Model **part, const Model *model, const ValueList *values, Error *error);

#endif
