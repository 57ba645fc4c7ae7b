/* A type as a model declares it: a claim, which inference checks. */
#ifndef IR_TYPE_H
#define IR_TYPE_H

#include "ir/tensor.h"

typedef enum {
    TYPE_UNKNOWN,
    TYPE_TENSOR,
    TYPE_SPARSE_TENSOR,
    TYPE_SEQUENCE,
    TYPE_OPTIONAL,
    TYPE_MAP,
} TypeKind;

/* A number, a name, or neither. Some exporters write -1 for "any size". */
typedef struct {
    bool has_value;
    int64_t value;
    const char *name;
    const void *origin;
} Dimension;

typedef struct Type Type;

/* Once shared, a type is never changed. */
struct Type {
    TypeKind kind;
    ElementType element; /* of a tensor, or of a map's keys */
    bool has_shape;
    size_t rank;
    Dimension *dims;
    const Type *item; /* what a sequence, an optional or a map holds; may be NULL */
    const void *origin;
};

/* These return NULL when the arena fails. */

Type *type_unranked(Arena *arena, ElementType element);
/* Negative sizes, or all when `dims` is NULL, are left open. */
Type *type_tensor(Arena *arena, ElementType element, size_t rank, const int64_t *dims);
/* A copy whose sizes may be changed. */
Type *type_copy(Arena *arena, const Type *type);

/* "float32[batch,3,?,?]", printable. Accepts NULL. */
void text_append_type(Text *text, const Type *type);

#endif
