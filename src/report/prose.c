#include "report/prose.h"

enum { MOST_COLUMNS = 8, COLUMN_GAP = 2 };

static size_t word_length(const char *word)
{
    const char *closing = word[0] == '"' ? strchr(word + 1, '"') : NULL;
    const char *rest = closing ? closing : word;
    return (size_t)(rest - word) + strcspn(rest, " \n");
}

void text_append_wrapped(Text *text, const char *prose, const char *indent, size_t width)
{
    size_t column = 0;
    while (*prose) {
        size_t length = word_length(prose);
        if (column > 0 && column + 1 + length > width) {
            text_append(text, "\n");
            column = 0;
        }
        const char *lead = column == 0 ? indent : " ";
        text_append(text, lead);
        text_append_bytes(text, prose, length);
        column += strlen(lead) + length;
        prose += length;
        if (*prose == '\n') {
            text_append(text, "\n\n");
            column = 0;
        }
        prose += strspn(prose, " \n");
    }
    text_append(text, "\n");
}

static size_t character_count(const char *string, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += ((uint8_t)string[i] & 0xC0) != 0x80;
    return count;
}

static void measure_row(size_t *widths, const char *row)
{
    const char *tab;
    for (size_t column = 0; column < MOST_COLUMNS && (tab = strchr(row, '\t')); column++) {
        widths[column] = MAX(widths[column], character_count(row, (size_t)(tab - row)));
        row = tab + 1;
    }
}

static void append_row(Text *text, const size_t *widths, const char *row)
{
    const char *tab;
    for (size_t column = 0; column < MOST_COLUMNS && (tab = strchr(row, '\t')); column++) {
        size_t length = (size_t)(tab - row);
        size_t padding = widths[column] - character_count(row, length) + COLUMN_GAP;
        text_printf(text, "%.*s%*s", (int)length, row, tab[1] ? (int)padding : 0, "");
        row = tab + 1;
    }
    text_printf(text, "%s\n", row);
}

void text_append_columns(Text *text, const char *const *rows, size_t count, const char *indent)
{
    size_t widths[MOST_COLUMNS] = {0};
    for (size_t i = 0; i < count; i++)
        measure_row(widths, rows[i]);
    for (size_t i = 0; i < count; i++) {
        text_append(text, indent);
        append_row(text, widths, rows[i]);
    }
}
