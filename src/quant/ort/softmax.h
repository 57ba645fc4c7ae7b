/*
 * For a Softmax over an inner axis, ONNX Runtime transposes twice and works on short rows. The same
 * sums as separate nodes run along the long axes that follow, about three times as fast.
 */
#ifndef QUANT_ORT_SOFTMAX_H
#define QUANT_ORT_SOFTMAX_H

#include "quant/ort/site.h"

void spell_out_softmax(const Site *site);

#endif
