/* Which IR version a model should be stamped with. */
#ifndef ANALYSIS_IR_VERSION_H
#define ANALYSIS_IR_VERSION_H

#include "ir/model.h"

enum {
    IR_WITH_OPSETS = 3,
    IR_WITH_TRUE_INITIALIZERS = 4, /* before it, each had to be listed as an input */
    IR_OF_OLD_RUNTIMES = 9,        /* the newest that ONNX Runtime 1.15 to 1.17 load */
};

/* The lowest that suffices, if its stamp is missing or shuts out old runtimes; else the stamp. */
int64_t model_fitting_ir_version(const Model *model);

#endif
