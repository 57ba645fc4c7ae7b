/* Integer operators, such as QLinearConv, in place of the groups of the QDQ form. */
#ifndef QUANT_FORMS_QOPERATOR_H
#define QUANT_FORMS_QOPERATOR_H

#include "quant/forms/form.h"

extern const Form qoperator_form;

/*
 * Turns a finished QDQ model into QOperator form: each node between DQs and a Q becomes its integer
 * kernel, and data is moved as integers. What has no kernel, such as a Conv with a float output,
 * keeps its DQs.
 */
Status lower_to_qoperator(Model *model, Error *error);

#endif
