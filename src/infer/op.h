/* The operator table: one row for an operator over a range of versions. */
#ifndef INFER_OP_H
#define INFER_OP_H

#include "ir/model.h"

/* Rules and passes ask these, rather than keep lists of operator names. */
typedef enum {
    OP_ELEMENTWISE = 1 << 0,    /* an output element depends on the broadcast inputs at its place */
    OP_COMMUTATIVE = 1 << 1,    /* in all its inputs */
    OP_MOVES_DATA = 1 << 2,     /* every output element is a copy of an element of a data input */
    OP_RESHAPES = 1 << 3,       /* and they are those of input 0, in the same order */
    OP_WEIGHTED = 1 << 4,       /* Conv, ConvTranspose, Gemm, MatMul */
    OP_REDUCES = 1 << 5,        /* over axes, as ReduceSum and ArgMax do */
    OP_NEEDS_ELEMENTS = 1 << 6, /* a reduction that has no answer for an empty axis */
    OP_NORMALIZES = 1 << 7,
    OP_DATA_DEPENDENT = 1 << 8, /* the contents of its data decide an output's size */
    OP_RANDOM = 1 << 9,         /* may differ between runs: never folded or merged */
    OP_QUANTIZED = 1 << 10,     /* Q, DQ and the integer kernels */
    OP_READS_SHAPE = 1 << 11,   /* only the shape of its input matters */
    OP_RECURRENT = 1 << 12,     /* a float RNN, GRU or LSTM */
    OP_RANKS = 1 << 13, /* it says which elements are the greater, as Less, ArgMax and TopK do */
    OP_CASTS = 1 << 14, /* its output is input 0 in another type */
} OpTrait;

typedef struct Evaluation Evaluation; /* see infer/evaluation/kernels.h */
typedef struct Inference Inference;   /* see infer/rule.h */

/* A bit for each input. The highest three repeat for all that follow. */
typedef uint32_t InputSet;

/* In force from `since` until the next row of the same name. Signatures are in signature.h. */
typedef struct {
    const char *name;
    int64_t since;
    void (*infer)(Inference *inference);      /* may be NULL */
    bool (*evaluate)(Evaluation *evaluation); /* may be NULL */
    unsigned traits;
    InputSet data_inputs;
    InputSet shape_inputs;
} Op;

/*
 * The row for the node's operator at its opset, or NULL. Under an opset newer than the table, a
 * node is recognised only while it fits the newest signature, and it is never evaluated.
 */
const Op *op_find(const Node *node);

/* The newest version of the domain that the table describes; 0 for a domain that it lacks. */
int64_t domain_newest_opset(const char *domain);
/* The IR version that came with that version of ONNX's own domain. */
int64_t opset_ir_version(int64_t opset);
/* Whether the node's domain is known, but imported at a later version than that. */
bool node_opset_is_newer(const Node *node);

/* Whether the operator is known and has any of the traits. Accepts NULL. */
bool node_has_trait(const Node *node, unsigned traits);
/* Whether the contents of that input decide a shape, as Resize's scales do. */
bool node_input_decides_shape(const Node *node, size_t index);
/* Whether that input is data rather than a parameter such as axes, indices or a condition. */
bool node_input_is_data(const Node *node, size_t index);

#endif
