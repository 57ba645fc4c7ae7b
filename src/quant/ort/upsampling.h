/* ONNX Runtime resizes a channels-last map byte by byte. A Tile copies whole pixels and rows. */
#ifndef QUANT_ORT_UPSAMPLING_H
#define QUANT_ORT_UPSAMPLING_H

#include "quant/ort/site.h"

void upsample_by_tiling(const Site *site);

#endif
