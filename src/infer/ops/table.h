/* The rows of the operator table, and the words that they are written in. */
#ifndef INFER_OPS_TABLE_H
#define INFER_OPS_TABLE_H

#include "infer/evaluation/kernels.h"
#include "infer/ops/rules.h"

/* Sorted by name, then by version. */
typedef struct {
    const Op *rows;
    size_t count;
} OpTable;

extern const OpTable onnx_ops, ml_ops, preview_ops, training_ops;
extern const OpTable microsoft_ops, tensorrt_ops, mmdeploy_ops;

/* Sets of inputs */
#define INPUT(index) ((InputSet)1 << (index))
#define NONE 0
#define FIRST INPUT(0)
#define ALL UINT32_MAX
#define REST (ALL - FIRST)
#define AFTER_SECOND (REST - INPUT(1))

/* Traits that come together */
enum {
    SYMMETRIC = OP_ELEMENTWISE | OP_COMMUTATIVE,
    RESHAPES = OP_MOVES_DATA | OP_RESHAPES,
    EXTREMUM = OP_REDUCES | OP_NEEDS_ELEMENTS,
};

#endif
