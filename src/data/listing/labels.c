#include "data/listing/labels.h"

#include <math.h>
#include <stdlib.h>

#include "data/listing/lines.h"

enum { BOX_FIELDS = 5, LEAST_OUTLINE_FIELDS = 7, MOST_QUOTED = 40 };

/* Objects may stick out of the image a little; much more means pixels, not fractions. */
static const double most_fraction = 2;

typedef VECTOR(double) Numbers;

static Status read_numbers(Numbers *numbers, Arena *arena, const char *line, Error *error)
{
    static const char blanks[] = " \t\xc2\xa0";
    numbers->count = 0;
    for (; *line; line += strspn(line, blanks)) {
        size_t length = strcspn(line, blanks);
        char *end;
        double number = strtod(line, &end);
        if (end != line + length || length == 0 || !isfinite(number))
            return fail(error, STATUS_INVALID, "'%.*s' is not a number such as 0.5",
                        (int)MIN(length, MOST_QUOTED), line);
        VECTOR_PUSH(arena, numbers, number);
        line = end;
    }
    return arena_status(arena, error);
}

static void take_outline(Label *label, const double *points, size_t count)
{
    double left = points[0], right = left, top = points[1], bottom = top;
    label->has_corners = count == BOX_CORNERS;
    for (size_t i = 0; i < count; i++) {
        double x = points[2 * i], y = points[2 * i + 1];
        left = MIN(left, x);
        right = MAX(right, x);
        top = MIN(top, y);
        bottom = MAX(bottom, y);
        if (label->has_corners)
            label->corners[i] = (Point){(float)x, (float)y};
    }
    label->box = (Box){(float)((left + right) / 2), (float)((top + bottom) / 2),
                       (float)(right - left), (float)(bottom - top), 0};
}

static Status make_label(Label *label, const double *fields, size_t count, Error *error)
{
    if (count != BOX_FIELDS && (count < LEAST_OUTLINE_FIELDS || count % 2 == 0))
        return fail(error, STATUS_INVALID, "%zu number%s, not a class and then a box or an outline",
                    count, plural(count));
    if (fields[0] < 0 || fields[0] > INT32_MAX || fields[0] != floor(fields[0]))
        return fail(error, STATUS_INVALID, "the class %g is not a whole number from 0 up",
                    fields[0]);
    for (size_t i = 1; i < count; i++)
        if (fabs(fields[i]) > most_fraction)
            return fail(error, STATUS_INVALID, "%g is not a fraction of the image's size",
                        fields[i]);
    *label = (Label){.class_index = (int32_t)fields[0]};
    if (count == BOX_FIELDS)
        label->box =
            (Box){(float)fields[1], (float)fields[2], (float)fields[3], (float)fields[4], 0};
    else
        take_outline(label, fields + 1, count / 2);
    if (label->box.width < 0 || label->box.height < 0)
        return fail(error, STATUS_INVALID, "the box has a negative size");
    return STATUS_OK;
}

Status labels_parse(LabelList *labels, Arena *arena, Bytes file, bool keypoints, Error *error)
{
    const char *cursor, *line;
    TRY(text_decode(&cursor, arena, file, error));
    Numbers numbers = {0};
    for (size_t number = 1; (line = next_line(arena, &cursor)); number++) {
        if (!line[0] || line[0] == '#')
            continue;
        Label label;
        Status status = read_numbers(&numbers, arena, line, error);
        size_t count = keypoints ? MIN(numbers.count, BOX_FIELDS) : numbers.count;
        if (status != STATUS_OK || make_label(&label, numbers.items, count, error) != STATUS_OK)
            return error_prefix(error, "line %zu", number);
        VECTOR_PUSH(arena, labels, label);
    }
    return arena_status(arena, error);
}
