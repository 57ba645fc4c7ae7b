/* The domains that are known, and the generated signatures of each. */
#ifndef INFER_SIGNATURES_TABLE_H
#define INFER_SIGNATURES_TABLE_H

#include "infer/signature.h"

typedef enum {
    DOMAIN_UNKNOWN,
    DOMAIN_ONNX,
    DOMAIN_ML,
    DOMAIN_PREVIEW,
    DOMAIN_TRAINING,
    DOMAIN_MICROSOFT,
    DOMAIN_TENSORRT,
    DOMAIN_MMDEPLOY,
    DOMAIN_COUNT
} Domain;

typedef struct {
    const Signature *rows; /* sorted by name, then by version */
    size_t count;
    int newest_opset;
} SignatureTable;

extern const SignatureTable signature_tables[DOMAIN_COUNT];

/* Where to look an operator up, and at which version. */
typedef struct {
    Domain domain;
    int64_t opset;
    bool is_newer; /* than the table */
} OperatorSet;

/* `imported` is the version that the model gives for `domain`, or 0. */
OperatorSet operator_set(const char *domain, const char *op_type, int64_t imported);

#endif
