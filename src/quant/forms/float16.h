/* Half-precision weights and arithmetic, between Casts, so the inputs and outputs stay float32. */
#ifndef QUANT_FORMS_FLOAT16_H
#define QUANT_FORMS_FLOAT16_H

#include "quant/forms/form.h"

extern const Form float16_form;

#endif
