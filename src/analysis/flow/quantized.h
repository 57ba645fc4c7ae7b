/* Reading a quantized model, QDQ or QOperator, as the float model that it stands for. */
#ifndef ANALYSIS_FLOW_QUANTIZED_H
#define ANALYSIS_FLOW_QUANTIZED_H

#include "ir/model.h"

#define MICROSOFT_DOMAIN "com.microsoft"

/* Of ONNX's domain or of ONNX Runtime's. Both accept NULL. */
bool node_is_quantize(const Node *node);
bool node_is_dequantize(const Node *node);
/* Either of them. */
bool node_is_conversion(const Node *node);
/* The type of the integers that a Q writes or a DQ reads; undefined if that is not stated. */
ElementType conversion_type(const Node *conversion);

/* An operator that works on integers in place of a float one. */
typedef struct {
    const char *op_type, *domain;
    const char *float_op;
    /*
     * A letter an input: d for data, s and z for the scale and zero point of the data before them,
     * S and Z for those of the output, b for an int32 bias, c for a condition. A final * repeats
     * the last three.
     */
    const char *inputs;
} Kernel;

/* NULL for any other node, Q and DQ included. Accepts NULL. */
const Kernel *kernel_of(const Node *node);
/* The kernel with a quantized output that stands for a float operator of ONNX's, or NULL. */
const Kernel *kernel_for(const char *float_op);
/* The letter of an input, or 0. */
char kernel_role(const Kernel *kernel, size_t index);

/* "Conv" for a QLinearConv too. "" for an operator of another domain. Accepts NULL. */
const char *node_float_op(const Node *node);
/* Conv, ConvTranspose, Gemm or MatMul, float or integer. */
bool node_is_weighted(const Node *node);
/* The input that stands for that input of the float operator, or NULL. */
Value *node_operand(const Node *node, size_t index);

/* How integers stand for reals: real = (integer - zero point) * scale. */
typedef struct {
    Value *scale;      /* NULL when there is no encoding */
    Value *zero_point; /* NULL means 0 */
    ElementType type;  /* of the integers of a Q or a DQ, if known; otherwise undefined */
} Encoding;

/* Of the integers that a DQ or a kernel reads as that operand. */
Encoding operand_encoding(const Node *node, size_t index);
/* Of the integers that a Q or a kernel writes. */
Encoding output_encoding(const Node *node);
/* Whether both are constant and equal. */
bool encodings_equal(Encoding a, Encoding b);

/* An encoding with one constant scale, in numbers. */
typedef struct {
    ElementType type;
    double step;
    int64_t zero_point;
    double low, high; /* the reals that the type's ends stand for */
} Grid;

/* For an integer type of at most 32 bits. */
Grid grid_make(ElementType type, double step, int64_t zero_point);
bool encoding_grid(Grid *grid, Encoding encoding);

/* An initializer that nobody can override, or a Constant's tensor; readable. Accepts NULL. */
const Tensor *value_fixed_tensor(const Value *value);
/* The value before the DQ, or the Q and DQ, that make this one; otherwise itself. Accepts NULL. */
const Value *value_before_rounding(const Value *value);

/* The stored integers that a weighted node has as its weight, directly or behind a DQ; or NULL. */
const Tensor *node_integer_weight(const Node *node);

#endif
