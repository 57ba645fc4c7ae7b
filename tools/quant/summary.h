/* What onnx-quant says when it is done. */
#ifndef TOOLS_QUANT_SUMMARY_H
#define TOOLS_QUANT_SUMMARY_H

#include "tools/quant/settings.h"

/* Adds a warning if the result is slower, or hardly smaller. */
void summary_add_letdowns(QuantResult *result);

void summary_text(Text *text, const QuantResult *result, const Settings *settings);
Status summary_json(Text *text, const QuantResult *result, const Settings *settings,
                    const Dataset *dataset, Error *error);

/* For a run that only saved statistics. */
Status summary_of_statistics(Text *text, size_t samples, const Settings *settings,
                             const Dataset *dataset, Error *error);

/* For the files that share this header. */
void summary_begin_line(Text *text, const char *label);
void summary_float_nodes(Text *text, const FloatNodeList *nodes);
Status summary_json_of_statistics(Text *text, size_t samples, const Settings *settings,
                                  const Dataset *dataset, Error *error);

#endif
