/*
 * A layer becomes DynamicQuantizeLinear, MatMulInteger or ConvInteger, Cast and a Mul by the two
 * scales. That is the pattern which ONNX Runtime fuses, and the Mul makes a scale a channel free.
 */
#ifndef QUANT_FORMS_DYNAMIC_H
#define QUANT_FORMS_DYNAMIC_H

#include "quant/forms/form.h"

/* It has integer operators, so it too is called qoperator. */
extern const Form dynamic_form;

#endif
