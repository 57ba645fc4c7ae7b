/* Valid ONNX that ONNX Runtime's CPU provider does not load or run. */
#ifndef TARGET_ORT_SUPPORT_H
#define TARGET_ORT_SUPPORT_H

#include "infer/facts.h"
#include "target/ort_tables.h"

/* From here on, AveragePool has another kernel. */
enum { OPSET_WITH_DILATED_AVERAGE = 19 };

/* The oldest in the tables, whose stamps a model should keep within, and the newest. */
const OrtRelease *ort_baseline(void);
const OrtRelease *ort_latest(void);
/* INT64_MAX for a domain on which it sets no limit. */
int64_t ort_newest_opset(const OrtRelease *release, const char *domain);

/* The newest release without a kernel for the node, were that input of that type; or NULL. */
const OrtRelease *ort_lacks_kernel(const Node *node, size_t input, ElementType type);
/* What the node has that its kernel refuses, whatever the types; or NULL. */
const char *ort_refused_form(const Node *node);

/* SAME padding with a dilation: a Conv fails to run, and a pool gives too small a result. */
bool ort_mishandles_padding(const Node *node);

/* The releases in which an AveragePool divides its border by a wrong count; or NULL. */
const char *ort_miscounts_average(const Facts *facts, const Node *node);

/* Whether it needs that input to infer shapes, which it does before it reads side files. */
bool ort_cannot_read_operand(const Node *node, size_t index);

#endif
