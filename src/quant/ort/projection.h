/* No integer Conv writes floats, but a Gemm does, and a Conv with one tap is a Gemm. */
#ifndef QUANT_ORT_PROJECTION_H
#define QUANT_ORT_PROJECTION_H

#include "quant/ort/site.h"

void project_by_gemm(const Site *site);

#endif
