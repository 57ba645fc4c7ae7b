/* Writing what inference found into a model's declared types. */
#ifndef INFER_DECLARE_H
#define INFER_DECLARE_H

#include "infer/facts.h"

/*
 * A size that is not a number is named by its formula, so equal names are equal sizes. The type
 * borrows nothing from the facts. NULL when the kind or the element type is not known.
 */
const Type *fact_to_type(Arena *arena, const Fact *fact);

/*
 * Declares every node's outputs, and every graph's. Where no rank is known, a declaration that is
 * not at fault stays. The facts are stale afterwards.
 */
Status model_declare_types(Model *model, const Facts *facts, Error *error);

#endif
