/* Float operators between Q and DQ nodes, which the runtime fuses into integer kernels. */
#ifndef QUANT_FORMS_QDQ_H
#define QUANT_FORMS_QDQ_H

#include "quant/forms/form.h"

extern const Form qdq_form;

#endif
