/* Spelling a quantized model so that ONNX Runtime's CPU provider picks its fast kernels. */
#ifndef QUANT_ORT_KERNELS_H
#define QUANT_ORT_KERNELS_H

#include "quant/plan/recipe.h"

/* Whether fit_kernels does anything. */
bool fits_kernels(const Recipe *recipe);

/* On what write_conversions made. Only a split head's float fields change their values. */
Status fit_kernels(Model *clone, const Recipe *recipe, Error *error);

#endif
