/* The IR checker, which tests run after every pass. A failure is a bug in whatever edited last. */
#ifndef IR_CHECK_H
#define IR_CHECK_H

#include "ir/model.h"

/* That lists, producers, users and owners agree. Holds for any model, however broken its file. */
Status model_check_links(const Model *model, Error *error);

/* Also that it is well formed: sorted, with every value defined, in scope and named once. */
Status model_check(const Model *model, Error *error);

#endif
