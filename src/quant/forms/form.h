/* The forms in which a quantized model can be written. Each is one row, in a file of its own. */
#ifndef QUANT_FORMS_FORM_H
#define QUANT_FORMS_FORM_H

#include "analysis/flow/float_reason.h"
#include "ir/model.h"

typedef struct PreparedModel PreparedModel;
typedef struct QuantOptions QuantOptions;
typedef struct Recipe Recipe;

/* How one node computes, from the finest to the coarsest. */
typedef enum {
    PRECISION_FLOAT,
    PRECISION_HALF,    /* in float16; only that form has it */
    PRECISION_WEIGHTS, /* in float, from weights that are stored as integers */
    PRECISION_DYNAMIC, /* on integers, with its input's range found at run time */
    PRECISION_STATIC,  /* on integers, with ranges from calibration */
} NodePrecision;

typedef struct {
    const char *name;        /* for --form and the summary */
    NodePrecision precision; /* of the nodes that it takes */
    bool needs_statistics;
    bool uses_statistics; /* does not need them, but calibrates when it has samples */
    bool rounds_products; /* its Gemm and MatMul cannot write floats */

    /* Fills in what the form decides, and refuses options that it cannot work with. */
    Status (*settle)(QuantOptions *options, Error *error);
    /* Asked in the order of running, of each node that nothing else keeps float. */
    FloatReason (*refuses)(const Recipe *recipe, const Node *node);
    /* A form without integers has these in place of `refuses` and of the rules for integers. */
    FloatReason (*rules_out)(const PreparedModel *prepared, const Node *node);
    void (*place)(Recipe *recipe, const NodePrecision *limits);
    /* Edits a clone of the prepared model, whose ids are those of the recipe. */
    Status (*write)(Model *clone, const Recipe *recipe, Error *error);
} Form;

static inline bool form_has_integers(const Form *form)
{
    return form->precision >= PRECISION_WEIGHTS;
}

/* The first is the default. NULL past the end. */
const Form *form_at(size_t index);
/* The first of that name, or NULL. */
const Form *form_find(const char *name);

#endif
