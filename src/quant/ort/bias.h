/*
 * Where it knows the sizes, ONNX Runtime joins a MatMul and the Add after it into a Gemm. With a
 * float bias, that has no integer kernel. It leaves a Sum alone.
 */
#ifndef QUANT_ORT_BIAS_H
#define QUANT_ORT_BIAS_H

#include "quant/ort/site.h"

void keep_bias_apart(const Site *site);

#endif
