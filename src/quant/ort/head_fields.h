/* Writes a split head as one Gemm for each field, which also spares the decode its Split. */
#ifndef QUANT_ORT_HEAD_FIELDS_H
#define QUANT_ORT_HEAD_FIELDS_H

#include "quant/ort/site.h"

void project_by_fields(const Site *site);

#endif
