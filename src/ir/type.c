#include "ir/type.h"

#include <inttypes.h>

#include "base/printable.h"

Type *type_unranked(Arena *arena, ElementType element)
{
    return arena_copy(arena, &(Type){.kind = TYPE_TENSOR, .element = element}, 1, sizeof(Type));
}

Type *type_tensor(Arena *arena, ElementType element, size_t rank, const int64_t *dims)
{
    Type *type = type_unranked(arena, element);
    Dimension *sizes = ARENA_ARRAY(arena, Dimension, rank);
    if (!type || !sizes)
        return NULL;
    for (size_t i = 0; dims && i < rank; i++)
        if (dims[i] >= 0)
            sizes[i] = (Dimension){.has_value = true, .value = dims[i]};
    type->has_shape = true;
    type->rank = rank;
    type->dims = sizes;
    return type;
}

Type *type_copy(Arena *arena, const Type *type)
{
    Type copy = *type;
    copy.dims = arena_copy(arena, type->dims, type->rank, sizeof *type->dims);
    return copy.dims ? arena_copy(arena, &copy, 1, sizeof copy) : NULL;
}

static void append_shape(Text *text, const Type *type)
{
    text_append(text, "[");
    for (size_t i = 0; i < type->rank; i++) {
        const Dimension *size = &type->dims[i];
        text_append(text, i > 0 ? "," : "");
        if (size->has_value)
            text_printf(text, "%" PRId64, size->value);
        else
            text_append_printable(text, size->name && *size->name ? size->name : "?");
    }
    text_append(text, "]");
}

void text_append_type(Text *text, const Type *type)
{
    if (!type || type->kind == TYPE_UNKNOWN) {
        text_append(text, "?");
    } else if (type->kind == TYPE_TENSOR || type->kind == TYPE_SPARSE_TENSOR) {
        text_printf(text, "%s%s", type->kind == TYPE_TENSOR ? "" : "sparse ",
                    element_name(type->element));
        if (type->has_shape)
            append_shape(text, type);
    } else {
        if (type->kind == TYPE_MAP)
            text_printf(text, "map<%s,", element_name(type->element));
        else
            text_append(text, type->kind == TYPE_SEQUENCE ? "sequence<" : "optional<");
        text_append_type(text, type->item);
        text_append(text, ">");
    }
}
