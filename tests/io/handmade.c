#include "tests/io/handmade.h"

#include "io/io.h"
#include "tests/support/test.h"

static Bytes finish(Text *text)
{
    size_t size = text->length;
    return (Bytes){(const uint8_t *)text_finish(text, &test_arena), size};
}

Bytes join(const Bytes *parts, size_t count)
{
    Text text = {0};
    for (size_t i = 0; i < count; i++)
        text_append_bytes(&text, parts[i].data, parts[i].size);
    return finish(&text);
}

static Bytes varint(uint64_t value)
{
    Text text = {0};
    do {
        text_append_bytes(&text, &(uint8_t){(value & 0x7F) | (value > 0x7F ? 0x80 : 0)}, 1);
        value >>= 7;
    } while (value > 0);
    return finish(&text);
}

Bytes number_field(unsigned number, uint64_t value)
{
    return JOIN(varint(number << 3), varint(value));
}

Bytes bytes_field(unsigned number, Bytes contents)
{
    return JOIN(varint(number << 3 | 2), varint(contents.size), contents);
}

Bytes string_field(unsigned number, const char *string)
{
    return bytes_field(number, (Bytes){(const uint8_t *)string, strlen(string)});
}

Bytes model_around(Bytes graph)
{
    return JOIN(number_field(1, 8), bytes_field(MODEL_GRAPH, graph),
                bytes_field(8, number_field(2, 17)));
}

Bytes initializer(ElementType type, uint64_t size, Bytes data)
{
    return bytes_field(GRAPH_INITIALIZER,
                       JOIN(number_field(TENSOR_DIMS, size), number_field(TENSOR_TYPE, type),
                            string_field(TENSOR_NAME, "w"), data));
}

Model *decoded(Bytes bytes)
{
    Model *model;
    assert_ok(model_decode(&model, bytes, &test_error));
    return test_keep(model);
}

Bytes encoded(const Model *model)
{
    Text bytes = {0};
    ValueList detached = {0};
    assert_ok(model_encode(&bytes, &detached, &test_arena, model, &test_error));
    return finish(&bytes);
}
