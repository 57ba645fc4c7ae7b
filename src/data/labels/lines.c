#include "data/labels/lines.h"

#include <math.h>
#include <stdlib.h>

#include "data/listing/lines.h"

enum { MOST_QUOTED = 40, MOST_CLASS = 1 << 24 };

static Status parse_line(LabelLine *line, Arena *arena, const char *text, Error *error)
{
    static const char blanks[] = " \t\xc2\xa0";
    VECTOR(float) numbers = {0};
    for (; *text; text += strspn(text, blanks)) {
        size_t length = strcspn(text, blanks);
        char *end;
        float number = strtof(text, &end);
        if (end != text + length || length == 0 || !isfinite(number))
            return fail(error, STATUS_INVALID, "'%.*s' is not a number such as 0.5",
                        (int)MIN(length, MOST_QUOTED), text);
        VECTOR_PUSH(arena, &numbers, number);
        text = end;
    }
    if (arena->failed || numbers.count == 0)
        return fail_memory(error);
    float first = numbers.items[0];
    if (first < 0 || first >= MOST_CLASS || first != floorf(first))
        return fail(error, STATUS_INVALID, "the class %g is not a whole number from 0 up", first);
    *line = (LabelLine){line->number, (int32_t)first, numbers.items + 1, numbers.count - 1};
    return STATUS_OK;
}

Status label_lines_parse(LabelLines *lines, Arena *arena, Bytes file, Error *error)
{
    *lines = (LabelLines){0};
    const char *cursor, *text;
    TRY(text_decode(&cursor, arena, file, error));
    for (size_t number = 1; (text = next_line(arena, &cursor)); number++) {
        if (!text[0] || text[0] == '#')
            continue;
        LabelLine line = {.number = number};
        if (parse_line(&line, arena, text, error) != STATUS_OK)
            return error_prefix(error, "line %zu", number);
        VECTOR_PUSH(arena, lines, line);
    }
    return arena_status(arena, error);
}
