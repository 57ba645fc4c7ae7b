#include "data/array/npy.h"

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Error error;
    ArrayHeader header;
    if (npy_parse_header(&header, (Bytes){data, size}, size, &error) != STATUS_OK)
        return 0;
    Arena arena = {0};
    array_extract(&arena, &header, data + header.offset, NULL);
    if (header.rank > 0 && header.dims[0] > 1)
        array_extract(&arena, &header, data + header.offset, &(RowRange){.first = 1, .count = 1});
    arena_free(&arena);
    return 0;
}
