#include "ir/element.h"

typedef enum { OPAQUE, FLOATING, SIGNED, UNSIGNED } Family;

typedef struct {
    const char *name;
    unsigned bits;
    Family family;
    int ir_version;
} Element;

static const Element elements[ELEMENT_TYPE_COUNT] = {
    [ELEMENT_UNDEFINED] = {"?", 0, OPAQUE, 3},
    [ELEMENT_FLOAT] = {"float32", 32, FLOATING, 3},
    [ELEMENT_UINT8] = {"uint8", 8, UNSIGNED, 3},
    [ELEMENT_INT8] = {"int8", 8, SIGNED, 3},
    [ELEMENT_UINT16] = {"uint16", 16, UNSIGNED, 3},
    [ELEMENT_INT16] = {"int16", 16, SIGNED, 3},
    [ELEMENT_INT32] = {"int32", 32, SIGNED, 3},
    [ELEMENT_INT64] = {"int64", 64, SIGNED, 3},
    [ELEMENT_STRING] = {"string", 0, OPAQUE, 3},
    [ELEMENT_BOOL] = {"bool", 8, OPAQUE, 3},
    [ELEMENT_FLOAT16] = {"float16", 16, FLOATING, 3},
    [ELEMENT_DOUBLE] = {"float64", 64, FLOATING, 3},
    [ELEMENT_UINT32] = {"uint32", 32, UNSIGNED, 3},
    [ELEMENT_UINT64] = {"uint64", 64, UNSIGNED, 3},
    [ELEMENT_COMPLEX64] = {"complex64", 64, OPAQUE, 3},
    [ELEMENT_COMPLEX128] = {"complex128", 128, OPAQUE, 3},
    [ELEMENT_BFLOAT16] = {"bfloat16", 16, FLOATING, 4},
    [ELEMENT_FLOAT8E4M3FN] = {"float8e4m3fn", 8, OPAQUE, 9},
    [ELEMENT_FLOAT8E4M3FNUZ] = {"float8e4m3fnuz", 8, OPAQUE, 9},
    [ELEMENT_FLOAT8E5M2] = {"float8e5m2", 8, OPAQUE, 9},
    [ELEMENT_FLOAT8E5M2FNUZ] = {"float8e5m2fnuz", 8, OPAQUE, 9},
    [ELEMENT_UINT4] = {"uint4", 4, UNSIGNED, 10},
    [ELEMENT_INT4] = {"int4", 4, SIGNED, 10},
    [ELEMENT_FLOAT4E2M1] = {"float4e2m1", 4, OPAQUE, 11},
    [ELEMENT_FLOAT8E8M0] = {"float8e8m0", 8, OPAQUE, 12},
    [ELEMENT_UINT2] = {"uint2", 2, UNSIGNED, 13},
    [ELEMENT_INT2] = {"int2", 2, SIGNED, 13},
};

static const Element *describe(ElementType type)
{
    return &elements[(unsigned)type < ELEMENT_TYPE_COUNT ? type : ELEMENT_UNDEFINED];
}

const char *element_name(ElementType type)
{
    return describe(type)->name;
}

unsigned element_bits(ElementType type)
{
    return describe(type)->bits;
}

int element_ir_version(ElementType type)
{
    return describe(type)->ir_version;
}

bool element_is_float(ElementType type)
{
    return describe(type)->family == FLOATING;
}

bool element_is_integer(ElementType type)
{
    return describe(type)->family == SIGNED || describe(type)->family == UNSIGNED;
}

bool element_is_signed_integer(ElementType type)
{
    return describe(type)->family == SIGNED;
}

bool element_is_numeric(ElementType type)
{
    return describe(type)->family != OPAQUE || type == ELEMENT_BOOL;
}

bool element_widens_exactly(ElementType from, ElementType to)
{
    if (from == ELEMENT_BOOL)
        return element_is_numeric(to);
    if (element_bits(to) <= element_bits(from) || element_bits(from) < 8)
        return false;
    if (element_is_float(to))
        return element_is_float(from) || (element_is_integer(from) && to != ELEMENT_BFLOAT16);
    return element_is_integer(from) && element_is_integer(to) &&
           (element_is_signed_integer(to) || !element_is_signed_integer(from));
}
