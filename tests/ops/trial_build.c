/* Random choices, and writing a trial's model. */
#include "tests/ops/trial.h"

enum { LARGEST_SIZE = 5, OPSET_WITH_NEGATIVE_AXES = 11 };

int64_t pick(Trial *trial, int64_t low, int64_t high)
{
    return random_between(&trial->random, low, high);
}

bool flip(Trial *trial)
{
    return pick(trial, 0, 1);
}

const char *choose(Trial *trial, const char *words)
{
    int64_t spaces = 0;
    for (const char *letter = words; *letter; letter++)
        spaces += *letter == ' ';
    for (int64_t skipped = pick(trial, 0, spaces); skipped > 0; skipped--)
        words += strcspn(words, " ") + 1;
    return arena_strndup(&test_arena, words, strcspn(words, " "));
}

List pick_list(Trial *trial, size_t count, int64_t low, int64_t high)
{
    ck_assert_uint_le(count, LONGEST_LIST);
    List list = {.count = count};
    for (size_t i = 0; i < count; i++)
        list.items[i] = pick(trial, low, high);
    return list;
}

List pick_shape(Trial *trial, int64_t least_rank, int64_t greatest_rank)
{
    return pick_list(trial, (size_t)pick(trial, least_rank, greatest_rank), 1, LARGEST_SIZE);
}

List pick_narrower(Trial *trial, List shape)
{
    List narrower = {0};
    for (size_t axis = (size_t)pick(trial, 0, (int64_t)shape.count); axis < shape.count; axis++)
        narrower.items[narrower.count++] = flip(trial) ? shape.items[axis] : 1;
    return narrower;
}

List pick_axes(Trial *trial, size_t count, size_t rank)
{
    List axes = {.count = count};
    for (size_t i = 0; i < rank; i++) {
        int64_t place = pick(trial, 0, (int64_t)i);
        axes.items[i] = axes.items[place];
        axes.items[place] = (int64_t)i;
    }
    return axes;
}

int64_t spell_axis(Trial *trial, int64_t axis, size_t rank)
{
    return trial->opset >= OPSET_WITH_NEGATIVE_AXES && flip(trial) ? axis - (int64_t)rank : axis;
}

List spell_axes(Trial *trial, List axes, size_t rank)
{
    for (size_t i = 0; i < axes.count; i++)
        axes.items[i] = spell_axis(trial, axes.items[i], rank);
    return axes;
}

List list_join(List first, List second)
{
    for (size_t i = 0; i < second.count; i++)
        first.items[first.count++] = second.items[i];
    return first;
}

int64_t list_product(List list)
{
    int64_t product = 1;
    for (size_t i = 0; i < list.count; i++)
        product *= list.items[i];
    return product;
}

static const char *joined(List list, const char *separator)
{
    Text text = {0};
    for (size_t i = 0; i < list.count; i++)
        text_printf(&text, "%s%" PRId64, i > 0 ? separator : "", list.items[i]);
    return text_finish(&text, &test_arena);
}

const char *list_text(List list)
{
    return joined(list, ",");
}

void add_name(Trial *trial, const char *name)
{
    text_printf(&trial->operands, "%s%s", trial->operands.length > 0 ? ", " : "", name);
}

static void declare(Trial *trial, const char *keyword, const char *type, List shape,
                    const char *contents)
{
    const char *name = arena_printf(&test_arena, "v%zu", trial->names++);
    text_printf(&trial->source, "%s %s %s[%s] %s\n", keyword, name, type, list_text(shape),
                contents);
    add_name(trial, name);
}

void add_data(Trial *trial, const char *type, List shape)
{
    declare(trial, "input", type, shape, "");
}

void add_weight(Trial *trial, List shape)
{
    declare(trial, "const", "float32", shape, "~0.5");
}

void add_constant(Trial *trial, const char *type, List shape, List values)
{
    declare(trial, "const", type, shape, joined(values, " "));
}

void add_ints(Trial *trial, List values)
{
    add_constant(trial, "int64", LIST((int64_t)values.count), values);
}

void add_scalar(Trial *trial, const char *type, double value)
{
    declare(trial, "const", type, (List){0}, arena_printf(&test_arena, "%g", value));
}

void add_attribute(Trial *trial, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_append(&trial->attributes, " ");
    text_vprintf(&trial->attributes, format, arguments);
    va_end(arguments);
}

void add_list_attribute(Trial *trial, const char *name, List values)
{
    add_attribute(trial, "%s=[%s]", name, list_text(values));
}

void add_argument(Trial *trial, const char *name, List values, int since)
{
    if (trial->opset >= since)
        add_ints(trial, values);
    else
        add_list_attribute(trial, name, values);
}

const char *add_node(Trial *trial, const char *op_type, size_t outputs)
{
    const char *first = arena_printf(&test_arena, "v%zu", trial->names);
    for (size_t i = 0; i < outputs; i++)
        text_printf(&trial->source, "%sv%zu", i > 0 ? ", " : "", trial->names++);
    text_printf(&trial->source, " = %s(%s)%s\n", op_type, text_string(&trial->operands),
                text_string(&trial->attributes));
    text_free(&trial->operands);
    text_free(&trial->attributes);
    return first;
}
