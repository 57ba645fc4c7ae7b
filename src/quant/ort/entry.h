/*
 * Between a float Conv and an integer one, ONNX Runtime takes a map out of its blocks of channels,
 * rounds it, and puts the channels last. Put last before rounding, they are moved once.
 */
#ifndef QUANT_ORT_ENTRY_H
#define QUANT_ORT_ENTRY_H

#include "quant/ort/site.h"

void round_channels_last(const Site *site);

#endif
