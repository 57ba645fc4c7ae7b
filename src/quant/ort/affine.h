/*
 * Each float Mul, Div, Add or Sub with a constant is a pass over its map, and ONNX Runtime takes a
 * map out of its blocks of channels for it. A BatchNormalization does a whole run of them in one
 * pass, in either layout.
 */
#ifndef QUANT_ORT_AFFINE_H
#define QUANT_ORT_AFFINE_H

#include "quant/ort/site.h"

void join_arithmetic(const Site *site);

#endif
