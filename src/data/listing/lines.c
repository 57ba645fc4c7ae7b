#include "data/listing/lines.h"

#include <iconv.h>

#include "data/bytes.h"

enum { MOST_UTF8_GROWTH = 3, DOS_END_OF_FILE = 0x1A };

static const char byte_order_mark[] = "\xef\xbb\xbf";
static const char no_break_space[] = "\xc2\xa0";

const char *utf8_from(Arena *arena, const char *encoding, Bytes bytes)
{
    size_t room = bytes.size * MOST_UTF8_GROWTH;
    char *converted = arena_alloc(arena, room + 1, 1);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return NULL;
    char *in = (char *)bytes.data, *out = converted;
    bool is_whole = converted && iconv(converter, &in, &bytes.size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    return is_whole && strlen(converted) == (size_t)(out - converted) ? converted : NULL;
}

static const char *utf16_encoding(Bytes file)
{
    if (file.size < 2)
        return NULL;
    if (bytes_have(file, 0, "\xff\xfe") || (file.data[0] != 0 && file.data[1] == 0))
        return "UTF-16LE";
    if (bytes_have(file, 0, "\xfe\xff") || (file.data[0] == 0 && file.data[1] != 0))
        return "UTF-16BE";
    return NULL;
}

/* Files that were joined have a byte order mark in the middle, too. */
static void copy_plainly(char *out, Bytes text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (bytes_have(text, i, byte_order_mark))
            i += strlen(byte_order_mark) - 1;
        else if (text.data[i] != '\r' && text.data[i] != DOS_END_OF_FILE)
            *out++ = (char)text.data[i];
        else if (!bytes_have(text, i + 1, "\n") && !bytes_have(text, i + 1, "\r\n"))
            *out++ = '\n';
    }
}

Status text_decode(const char **text, Arena *arena, Bytes file, Error *error)
{
    const char *encoding = utf16_encoding(file);
    const char *converted = encoding ? utf8_from(arena, encoding, file) : NULL;
    TRY(arena_status(arena, error));
    if (converted)
        file = (Bytes){(const uint8_t *)converted, strlen(converted)};
    if ((encoding && !converted) || (file.size > 0 && memchr(file.data, 0, file.size)))
        return fail(error, STATUS_INVALID, "the content is not text");
    char *plain = arena_alloc(arena, file.size + 1, 1);
    if (!plain)
        return fail_memory(error);
    copy_plainly(plain, file);
    *text = plain;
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

Status list_parse(StringList *paths, Arena *arena, Bytes file, Error *error)
{
    const char *cursor;
    TRY(text_decode(&cursor, arena, file, error));
    for (const char *line; (line = next_line(arena, &cursor));) {
        size_t length = strlen(line);
        if (length == 0 || line[0] == '#')
            continue;
        if (length > 2 && strchr("\"'", line[0]) && line[length - 1] == line[0])
            line = arena_strndup(arena, line + 1, length - 2);
        VECTOR_PUSH(arena, paths, line);
    }
    return arena_status(arena, error);
}
