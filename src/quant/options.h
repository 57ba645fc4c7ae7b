/* What is asked of the quantizer. */
#ifndef QUANT_OPTIONS_H
#define QUANT_OPTIONS_H

#include "quant/forms/form.h"
#include "target/targets.h"

/* How the range of an activation is chosen. */
typedef enum { METHOD_MSE, METHOD_MINMAX, METHOD_PERCENTILE, METHOD_ENTROPY } Method;

/* The steps of the recipe that can be left out, as bits. */
typedef enum {
    STEP_EQUALIZE = 1 << 0,
    STEP_COMPENSATE = 1 << 1,
    STEP_CORRECT_BIAS = 1 << 2,
    STEP_FLOAT_ENDS = 1 << 3,
    STEP_FIT_KERNELS = 1 << 4,
    STEP_CHOOSE_FORMS = 1 << 5,
} Step;

typedef struct {
    const char *producer, *reader;
} OperatorPair;

typedef VECTOR(OperatorPair) OperatorPairs;

/* Zeroed, these ask for the whole recipe in the default form and target, with no minimum. */
struct QuantOptions {
    const Target *target;
    const Form *form;
    Method method;
    ElementType activation; /* ELEMENT_UNDEFINED is the target's */
    bool symmetric;         /* also when the target asks for it */
    bool per_tensor;
    bool integer_only; /* no float node lies between integer ones */
    bool integer_io;   /* the inputs and outputs are integers too; implies the former */
    unsigned skipped_steps;
    StringList keep_float, quantize; /* names of nodes, shell patterns or operators */
    double min_fidelity;             /* or DEFAULT_FIDELITY */
    OperatorPairs kept_apart;        /* since the runtime was seen to fuse them wrongly */
};

/* Fills in what the target and the form decide, and refuses a combination that cannot work. */
Status quant_options_settle(QuantOptions *options, Error *error);

static inline bool takes_step(const QuantOptions *options, Step step)
{
    return (options->skipped_steps & step) == 0;
}

const char *method_name(Method method);

#endif
