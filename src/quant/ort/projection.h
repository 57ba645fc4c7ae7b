/* No integer Conv writes floats, but a MatMul does, and a Conv with one tap is a MatMul. */
#ifndef QUANT_ORT_PROJECTION_H
#define QUANT_ORT_PROJECTION_H

#include "quant/ort/site.h"

void project_by_matmul(const Site *site);

#endif
