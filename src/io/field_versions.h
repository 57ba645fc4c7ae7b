/* What the fields that are only written back ask of a model's IR version. */
#ifndef IO_FIELD_VERSIONS_H
#define IO_FIELD_VERSIONS_H

#include "ir/model.h"

/* The first IR version that has every field in use; INT64_MAX if one is unknown to us. */
int64_t model_fields_ir_version(const Model *model);

#endif
