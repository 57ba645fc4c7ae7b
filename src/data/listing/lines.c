#include "data/listing/lines.h"

#include <iconv.h>

#include "data/bytes.h"

enum { MOST_UTF8_GROWTH = 2, DOS_END_OF_FILE = 0x1A };

static const char byte_order_mark[] = "\xef\xbb\xbf";
static const char no_break_space[] = "\xc2\xa0";

/* Files that were joined have a byte order mark in the middle, too. */
static void make_plain(char *out)
{
    Bytes text = {(const uint8_t *)out, strlen(out)};
    for (size_t i = 0; i < text.size; i++) {
        if (bytes_have(text, i, byte_order_mark))
            i += strlen(byte_order_mark) - 1;
        else if (text.data[i] != '\r' && text.data[i] != DOS_END_OF_FILE)
            *out++ = (char)text.data[i];
        else if (!bytes_have(text, i + 1, "\n") && !bytes_have(text, i + 1, "\r\n"))
            *out++ = '\n';
    }
    *out = '\0';
}

Status text_decode(const char **text, Arena *arena, Bytes file, Error *error)
{
    bool is_utf16 = bytes_have(file, 0, "\xff\xfe") || bytes_have(file, 0, "\xfe\xff");
    size_t room = file.size * MOST_UTF8_GROWTH;
    char *utf8 = arena_alloc(arena, room + 1, 1), *in = (char *)file.data, *out = utf8;
    if (!utf8)
        return fail_memory(error);
    iconv_t converter = iconv_open("UTF-8", is_utf16 ? "UTF-16" : "UTF-8");
    if ((intptr_t)converter == -1)
        return fail_errno(error, "its encoding cannot be converted");
    bool is_whole = iconv(converter, &in, &file.size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    if (!is_whole || strlen(utf8) != (size_t)(out - utf8)) {
        error_set(error, STATUS_INVALID,
                  "its encoding is not UTF-8, nor UTF-16 with a byte order mark");
        return error_hint(error, "if it is text, save it as UTF-8");
    }
    make_plain(utf8);
    *text = utf8;
    return STATUS_OK;
}

static size_t blank_at(Bytes line, size_t offset)
{
    if (bytes_have(line, offset, no_break_space))
        return strlen(no_break_space);
    return bytes_have(line, offset, " ") || bytes_have(line, offset, "\t");
}

const char *next_line(Arena *arena, const char **cursor)
{
    if (!**cursor)
        return NULL;
    Bytes line = {(const uint8_t *)*cursor, strcspn(*cursor, "\n")};
    *cursor += line.size + ((*cursor)[line.size] == '\n');
    size_t start = 0, end = 0;
    while (blank_at(line, start))
        start += blank_at(line, start);
    for (size_t i = start; i < line.size; i += MAX(blank_at(line, i), 1))
        if (!blank_at(line, i))
            end = i + 1;
    return arena_strndup(arena, (const char *)line.data + start, end > start ? end - start : 0);
}
