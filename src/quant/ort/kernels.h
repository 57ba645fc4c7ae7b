/* Spelling a quantized model so that ONNX Runtime's CPU provider picks its fast kernels. */
#ifndef QUANT_ORT_KERNELS_H
#define QUANT_ORT_KERNELS_H

#include "quant/plan/recipe.h"

/* On what write_conversions made. The outputs stay the same, up to float rounding. */
Status fit_kernels(Model *clone, const Recipe *recipe, Error *error);

#endif
