/* Layers on integers that find the ranges of their inputs at run time, and need no calibration. */
#ifndef QUANT_FORMS_DYNAMIC_H
#define QUANT_FORMS_DYNAMIC_H

#include "quant/forms/form.h"

/* It has integer operators, so it too is called qoperator. */
extern const Form dynamic_form;

#endif
