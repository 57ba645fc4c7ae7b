/* Building a Q or a DQ of an activation. These tolerate NULL as the editing functions do. */
#ifndef QUANT_FORMS_CONVERSIONS_H
#define QUANT_FORMS_CONVERSIONS_H

#include "analysis/flow/quantized.h"
#include "ir/build.h"

/* Makes the grid's two constants, unless `made` holds them already. */
Encoding encoding_for(Encoding *made, const Builder *builder, Grid grid);
/* Undefined as yet; `role` ends its name. */
Value *named_value(const Builder *builder, const char *role);
Value *quantize_into(const Builder *builder, Value *real, Encoding encoding);
/* With no `output`, it makes one. */
Value *dequantize_into(const Builder *builder, Value *output, Value *integers, Encoding encoding);

#endif
