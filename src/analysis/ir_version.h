/* Which IR version a model should be stamped with. */
#ifndef ANALYSIS_IR_VERSION_H
#define ANALYSIS_IR_VERSION_H

#include "ir/model.h"

enum {
    IR_WITH_OPSETS = 3,
    IR_WITH_TRUE_INITIALIZERS = 4, /* before it, each had to be listed as an input */
    IR_OF_OLD_RUNTIMES = 9,        /* the newest that ONNX Runtime 1.15 to 1.17 load */
};

/* The lowest that has the model's opsets, element types and fields; INT64_MAX if none is known. */
int64_t model_least_ir_version(const Model *model);

/* That, for a stamp that is missing or needlessly shuts out old runtimes; otherwise its own. */
int64_t model_fitting_ir_version(const Model *model);

#endif
