/*
 * ONNX Runtime's float Conv over one axis fills its vectors with positions, and a streaming audio
 * model has too few. Over two axes it fills them with channels, so such a Conv gets a height of 1.
 */
#ifndef QUANT_ORT_SHORT_CONV_H
#define QUANT_ORT_SHORT_CONV_H

#include "quant/ort/site.h"

void lift_short_conv(const Site *site);

#endif
