/* The types of a tensor's elements, numbered as ONNX numbers them. */
#ifndef IR_ELEMENT_H
#define IR_ELEMENT_H

#include "base/macros.h"

/* A model may hold a number that is not listed; every function here accepts it. */
typedef enum {
    ELEMENT_UNDEFINED,
    ELEMENT_FLOAT,
    ELEMENT_UINT8,
    ELEMENT_INT8,
    ELEMENT_UINT16,
    ELEMENT_INT16,
    ELEMENT_INT32,
    ELEMENT_INT64,
    ELEMENT_STRING,
    ELEMENT_BOOL,
    ELEMENT_FLOAT16,
    ELEMENT_DOUBLE,
    ELEMENT_UINT32,
    ELEMENT_UINT64,
    ELEMENT_COMPLEX64,
    ELEMENT_COMPLEX128,
    ELEMENT_BFLOAT16,
    ELEMENT_FLOAT8E4M3FN,
    ELEMENT_FLOAT8E4M3FNUZ,
    ELEMENT_FLOAT8E5M2,
    ELEMENT_FLOAT8E5M2FNUZ,
    ELEMENT_UINT4,
    ELEMENT_INT4,
    ELEMENT_FLOAT4E2M1,
    ELEMENT_FLOAT8E8M0,
    ELEMENT_UINT2,
    ELEMENT_INT2,
    ELEMENT_TYPE_COUNT
} ElementType;

/* "float32", "int64"; "?" when undefined or not listed. */
const char *element_name(ElementType type);
/* 0 for strings and for types that are not listed. */
unsigned element_bits(ElementType type);
/* The first IR version that has the type. */
int element_ir_version(ElementType type);

/* float32, float64, float16 and bfloat16. The 8- and 4-bit floats are storage, not arithmetic. */
bool element_is_float(ElementType type);
/* Of any width; not bool. */
bool element_is_integer(ElementType type);
bool element_is_signed_integer(ElementType type);
/* A float, an integer or bool: what the tensor accessors can read and write. */
bool element_is_numeric(ElementType type);
/* Whether `to` is another type that holds every value of `from`. */
bool element_widens_exactly(ElementType from, ElementType to);

#endif
