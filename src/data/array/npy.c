#include "data/array/npy.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "data/bytes.h"

enum { VERSION_FIELD = 6, LENGTH_FIELD = 8, NEWEST_VERSION = 3, TYPE_CODE_LENGTH = 2 };

static const struct {
    const char *code;
    ElementType type;
} types[] = {
    {"f2", ELEMENT_FLOAT16}, {"f4", ELEMENT_FLOAT},  {"f8", ELEMENT_DOUBLE}, {"b1", ELEMENT_BOOL},
    {"i1", ELEMENT_INT8},    {"i2", ELEMENT_INT16},  {"i4", ELEMENT_INT32},  {"i8", ELEMENT_INT64},
    {"u1", ELEMENT_UINT8},   {"u2", ELEMENT_UINT16}, {"u4", ELEMENT_UINT32}, {"u8", ELEMENT_UINT64},
};

bool npy_is_recognized(Bytes file)
{
    return bytes_have(file, 0, "\x93NUMPY");
}

/* The header is a Python dictionary with three keys. An absent one has the value "". */
static const char *value_of(const char *dictionary, const char *key)
{
    const char *found = strstr(dictionary, key);
    return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static Status parse_type(ArrayHeader *header, const char *value, Error *error)
{
    header->is_big_endian = value[0] == '>';
    const char *code = value + strspn(value, "<>|=");
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (strncmp(code, types[i].code, TYPE_CODE_LENGTH) == 0 &&
            !isdigit((uint8_t)code[TYPE_CODE_LENGTH])) {
            header->type = types[i].type;
            return STATUS_OK;
        }
    }
    return fail(error, STATUS_INVALID, "the array holds %s, not plain numbers",
                code[0] == 'O' ? "pickled objects" : "text, records or complex values");
}

static bool parse_shape(ArrayHeader *header, const char *value)
{
    if (*value++ != '(')
        return false;
    for (value += strspn(value, " "); isdigit((uint8_t)*value); value += strspn(value, "L, ")) {
        if (header->rank == MAX_RANK)
            return false;
        char *end;
        header->dims[header->rank++] = strtoll(value, &end, 10);
        value = end;
    }
    return *value == ')';
}

Status npy_parse_header(ArrayHeader *header, Bytes start, uint64_t file_size, Error *error)
{
    *header = (ArrayHeader){0};
    uint32_t version = bytes_little_endian(start, VERSION_FIELD, 1);
    if (!npy_is_recognized(start) || version == 0 || version > NEWEST_VERSION)
        return fail(error, STATUS_INVALID, "the content is not a NumPy array");
    size_t width = version == 1 ? sizeof(uint16_t) : sizeof(uint32_t);
    size_t length = bytes_little_endian(start, LENGTH_FIELD, width);
    header->offset = LENGTH_FIELD + width + length;
    if (header->offset > MIN(MIN(start.size, file_size), MOST_NPY_HEADER_SIZE))
        return fail(error, STATUS_INVALID, "the array's header is cut off or too long");
    char dictionary[MOST_NPY_HEADER_SIZE] = {0};
    memcpy(dictionary, start.data + LENGTH_FIELD + width, length);
    const char *order = value_of(dictionary, "fortran_order");
    header->is_column_major = order[0] == 'T';
    if ((order[0] != 'T' && order[0] != 'F') || !parse_shape(header, value_of(dictionary, "shape")))
        return fail(error, STATUS_INVALID, "the array's header is damaged");
    TRY(parse_type(header, value_of(dictionary, "descr"), error));
    size_t count;
    if (!tensor_measure(&count, &header->size, header->type, header->rank, header->dims) ||
        header->size > file_size - header->offset)
        return fail(error, STATUS_INVALID,
                    "the array is cut off: its shape needs more than the file holds");
    return STATUS_OK;
}

static void gather_columns(Tensor *tensor, const ArrayHeader *header, const uint8_t *elements,
                           size_t size)
{
    size_t strides[MAX_RANK];
    for (size_t axis = 0; axis < header->rank; axis++)
        strides[axis] = axis == 0 ? size : strides[axis - 1] * (size_t)header->dims[axis - 1];
    uint8_t *out = tensor_data(tensor);
    for (size_t i = 0; i < tensor->count; i++) {
        size_t offset = 0, rest = i;
        for (size_t axis = header->rank; axis-- > 0; rest /= (size_t)tensor->dims[axis])
            offset += rest % (size_t)tensor->dims[axis] * strides[axis];
        memcpy(out + i * size, elements + offset, size);
    }
}

static void swap_bytes(uint8_t *element, size_t count, size_t size)
{
    for (; count > 0; count--, element += size) {
        for (size_t i = 0; i < size / 2; i++) {
            uint8_t held = element[i];
            element[i] = element[size - 1 - i];
            element[size - 1 - i] = held;
        }
    }
}

Tensor *array_extract(Arena *arena, const ArrayHeader *header, const uint8_t *elements,
                      const RowRange *rows)
{
    int64_t dims[MAX_RANK];
    memcpy(dims, header->dims, sizeof dims);
    if (rows)
        dims[0] = (int64_t)rows->count;
    Tensor *tensor = tensor_new(arena, header->type, header->rank, dims);
    if (!tensor || tensor->count == 0)
        return tensor;
    size_t size = tensor->payload.size / tensor->count;
    if (rows)
        elements +=
            rows->first * (header->is_column_major ? size : tensor->payload.size / rows->count);
    if (header->is_column_major)
        gather_columns(tensor, header, elements, size);
    else
        memcpy(tensor_data(tensor), elements, tensor->payload.size);
    if (header->is_big_endian)
        swap_bytes(tensor_data(tensor), tensor->count, size);
    return tensor;
}

static const char *type_code(ElementType type)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].type == type)
            return types[i].code;
    return NULL;
}

bool npy_has_type(ElementType type)
{
    return type_code(type) != NULL;
}

Bytes npy_make_header(Arena *arena, const Tensor *tensor)
{
    enum { START = LENGTH_FIELD + sizeof(uint16_t), ALIGNMENT = 64 };
    Text text = {0};
    text_printf(&text, "{'descr': '<%s', 'fortran_order': False, 'shape': (",
                type_code(tensor->type));
    for (size_t axis = 0; axis < tensor->rank; axis++)
        text_printf(&text, "%" PRId64 ", ", tensor->dims[axis]);
    text_append(&text, ")}");
    text_printf(&text, "%*s\n", (int)(-(START + text.length + 1) % ALIGNMENT), "");
    const char *dictionary = text_finish(&text, arena);
    size_t length = strlen(dictionary);
    const char *header = arena_printf(arena, "\x93NUMPY%c%c%c%c%s", 1, 0, (int)(length & 0xff),
                                      (int)(length >> 8), dictionary);
    return (Bytes){(const uint8_t *)header, START + length};
}
