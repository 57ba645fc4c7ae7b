/*
 * Arithmetic starts anew wherever an operand repeats, so a constant of a few numbers along the last
 * axis, such as an anchor's size, is slow. An Expand lengthens it, once, when the model is loaded.
 */
#ifndef QUANT_ORT_BROADCAST_H
#define QUANT_ORT_BROADCAST_H

#include "quant/ort/site.h"

void lengthen_broadcast(const Site *site);

#endif
