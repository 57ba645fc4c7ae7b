/*
 * A growing string, or run of bytes, on the heap. A zeroed Text is empty. Like an arena it
 * remembers running out of memory, so a writer appends freely and asks text_status once.
 */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdarg.h>

#include "base/arena.h"

typedef struct {
    char *data; /* NUL-terminated, or NULL while nothing was appended */
    size_t length, capacity;
    bool failed;
} Text;

void text_append(Text *text, const char *string);
void text_append_bytes(Text *text, const void *data, size_t size);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(Text *text, const char *format, va_list arguments);

/* Makes room for `extra` more bytes. */
bool text_reserve(Text *text, size_t extra);
void text_truncate(Text *text, size_t length);

/* "1,234,567" and "12.3 MB". */
void text_append_count(Text *text, uint64_t count);
void text_append_size(Text *text, uint64_t bytes);

/* Never NULL. */
const char *text_string(const Text *text);
/* Moves the string into the arena, along with any failure, and frees the text. */
const char *text_finish(Text *text, Arena *arena);

static inline Status text_status(const Text *text, Error *error)
{
    return text->failed ? fail_memory(error) : STATUS_OK;
}

void text_free(Text *text);

#endif
