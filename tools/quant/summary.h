/* What onnx-quant says when it is done. */
#ifndef TOOLS_QUANT_SUMMARY_H
#define TOOLS_QUANT_SUMMARY_H

#include "tools/quant/settings.h"

void summary_text(Text *text, const QuantResult *result, const Settings *settings);
Status summary_json(Text *text, const QuantResult *result, const Settings *settings, Error *error);

/* For a run that only saved statistics. */
Status summary_of_statistics(Text *text, size_t samples, const Settings *settings, Error *error);

#endif
