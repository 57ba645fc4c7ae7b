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

/* What no kernel takes, were the node of that opset; or NULL. */
const KernelGap *ort_kernel_gap(const Facts *facts, const Node *node, int64_t opset);
/* Whether that input would be part of such a gap, were it of that type. */
bool ort_lacks_kernel(const Facts *facts, const Node *node, size_t input, ElementType type);
/* NULL if the node omits it. */
const Value *gap_value(const GapOperand *operand, const Node *node);

/* What the node has that its kernel refuses, whatever the types; or NULL. */
const char *ort_refused_form(const Node *node);

/* SAME padding with a dilation: a Conv fails to run, and a pool gives too small a result. */
bool ort_mishandles_padding(const Node *node);

/* Whether num_outputs leaves a Split's last part empty, which stops the runtime up to 1.26. */
bool ort_refuses_empty_part(const Facts *facts, const Node *node);

/* The releases in which an AveragePool divides its border by a wrong count; or NULL. */
const char *ort_miscounts_average(const Facts *facts, const Node *node);
/* Whether only a default session does, and the node can be spelled so that none would. */
bool ort_only_optimizer_miscounts(const Facts *facts, const Node *node);

/* Whether it needs that input to infer shapes, which it does before it reads side files. */
bool ort_cannot_read_operand(const Node *node, size_t index);

#endif
