/* Imports that a runtime refuses by their number alone. */
#ifndef PASSES_REPAIR_NEW_OPSETS_H
#define PASSES_REPAIR_NEW_OPSETS_H

#include "passes/pass.h"

/* Lowers ONNX's own domain to what ort_baseline() loads, if every node can follow. */
extern const Pass new_opset_pass;
extern const Pass only_version_pass, unused_opsets_pass;

/* Tries that on a copy. The error names the node that prevents it. */
Status model_try_baseline_opset(const Model *model, Error *error);
/* Whether a node or a function belongs to the domain. ONNX's own always counts as used. */
bool model_uses_domain(const Model *model, const char *domain);
/* Whether the latest runtime knows only version 1 of it. */
bool domain_has_one_version(const char *domain);

#endif
