/* Reading the headers of binary files. */
#ifndef DATA_BYTES_H
#define DATA_BYTES_H

#include "base/macros.h"

/* Deflate cannot shrink anything more, so a header that claims more lies. */
enum { MOST_DEFLATE_RATIO = 1032 };

static inline bool bytes_have(Bytes bytes, size_t offset, const char *magic)
{
    size_t length = strlen(magic);
    return offset + length <= bytes.size && memcmp(bytes.data + offset, magic, length) == 0;
}

/* What lies past the end reads as 0. */
static inline uint32_t bytes_little_endian(Bytes bytes, size_t offset, size_t width)
{
    uint32_t number = 0;
    for (size_t i = 0; i < width && offset + i < bytes.size; i++)
        number |= (uint32_t)bytes.data[offset + i] << 8 * i;
    return number;
}

static inline Bytes bytes_from(Bytes bytes, size_t offset)
{
    return offset < bytes.size ? (Bytes){bytes.data + offset, bytes.size - offset} : (Bytes){0};
}

/* Searches from the end. */
static inline bool bytes_contain(Bytes bytes, const char *magic)
{
    for (size_t offset = bytes.size; offset-- > 0;)
        if (bytes.data[offset] == (uint8_t)magic[0] && bytes_have(bytes, offset, magic))
            return true;
    return false;
}

#endif
