#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"

bool text_reserve(Text *text, size_t extra)
{
    if (text->failed)
        return false;
    if (extra < text->capacity - text->length)
        return true;
    size_t capacity = MAX(text->length + extra + 1, MAX(2 * text->capacity, 128));
    char *data = extra < PTRDIFF_MAX ? memory_resize(text->data, capacity, 1) : NULL;
    if (!data) {
        text->failed = true;
        return false;
    }
    data[text->length] = '\0';
    text->data = data;
    text->capacity = capacity;
    return true;
}

void text_append_bytes(Text *text, const void *data, size_t size)
{
    if (size == 0 || !text_reserve(text, size))
        return;
    memcpy(text->data + text->length, data, size);
    text->length += size;
    text->data[text->length] = '\0';
}

void text_append(Text *text, const char *string)
{
    text_append_bytes(text, string, strlen(string));
}

void text_vprintf(Text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (!text_reserve(text, length < 0 ? SIZE_MAX : (size_t)length))
        return;
    vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
    text->length += (size_t)length;
}

void text_printf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_truncate(Text *text, size_t length)
{
    if (length >= text->length)
        return;
    text->length = length;
    text->data[length] = '\0';
}

void text_append_count(Text *text, uint64_t count)
{
    if (count < 1000) {
        text_printf(text, "%" PRIu64, count);
        return;
    }
    text_append_count(text, count / 1000);
    text_printf(text, ",%03" PRIu64, count % 1000);
}

void text_append_size(Text *text, uint64_t bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 999.95 && unit + 1 < COUNT_OF(units); unit++)
        size /= 1000;
    text_printf(text, "%.*f %s", unit > 0, size, units[unit]);
}

const char *text_string(const Text *text)
{
    return text->data ? text->data : "";
}

const char *text_finish(Text *text, Arena *arena)
{
    const char *string = arena_strndup(arena, text_string(text), text->length);
    arena->failed |= text->failed;
    text_free(text);
    return string;
}

void text_free(Text *text)
{
    memory_free(text->data);
    *text = (Text){0};
}
