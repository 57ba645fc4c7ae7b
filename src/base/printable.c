#include "base/printable.h"

enum { LONGEST_NAME = 200 };

size_t utf8_decode(uint32_t *code_point, const char *string)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)string;
    *code_point = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return 0;
    size_t length = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    if (code < least[length] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return 0;
    *code_point = code;
    return length;
}

static bool is_harmless(uint32_t code)
{
    bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    bool forbidden_in_xml = code == 0xFFFE || code == 0xFFFF;
    return !control && !reorders && !forbidden_in_xml;
}

/* The bytes shown as they are at the start of `string`; 0 if its first byte needs escaping. */
static size_t harmless_length(const char *string)
{
    uint32_t code;
    size_t length = utf8_decode(&code, string);
    return is_harmless(code) ? length : 0;
}

static const char *skip_characters(const char *string, size_t count)
{
    for (; *string && count > 0; count--) {
        size_t length = harmless_length(string);
        string += MAX(length, 1);
    }
    return string;
}

static void append_span(Text *text, const char *string, const char *end)
{
    const char *pending = string;
    while (string < end) {
        size_t length = harmless_length(string);
        string += length;
        if (length == 0) {
            text_append_bytes(text, pending, (size_t)(string - pending));
            text_printf(text, "\\x%02x", (uint8_t)*string);
            pending = ++string;
        }
    }
    text_append_bytes(text, pending, (size_t)(string - pending));
}

void text_append_printable(Text *text, const char *string)
{
    append_span(text, string, string + strlen(string));
}

void text_append_shortened(Text *text, const char *string, size_t most)
{
    size_t count = 0;
    for (const char *at = string; *at; at = skip_characters(at, 1))
        count++;
    if (count > most) {
        size_t kept = MAX(most, 3) - 3;
        append_span(text, string, skip_characters(string, kept / 2));
        text_append(text, "...");
        string = skip_characters(string, count - (kept - kept / 2));
    }
    text_append_printable(text, string);
}

const char *printable(Arena *arena, const char *name)
{
    Text text = {0};
    text_append_shortened(&text, name, LONGEST_NAME);
    return text_finish(&text, arena);
}
