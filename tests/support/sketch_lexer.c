#include "tests/support/sketch_lexer.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/random.h"

static const char marks[] = " \t\n;,()[]{}<>=:~@\"";

void lexer_complain(Lexer *lexer, const char *expected)
{
    if (!lexer->complaint)
        lexer->complaint =
            arena_printf(lexer->arena, "expected %s at '%.40s'", expected, lexer->at);
    lexer->at = "";
}

char lexer_peek(Lexer *lexer)
{
    lexer->at += strspn(lexer->at, " \t");
    if (*lexer->at == '\n')
        return ';';
    return *lexer->at;
}

bool lexer_accept(Lexer *lexer, char mark)
{
    if (lexer_peek(lexer) != mark)
        return false;
    lexer->at++;
    return true;
}

void lexer_expect(Lexer *lexer, char mark)
{
    if (!lexer_accept(lexer, mark))
        lexer_complain(lexer, (char[]){mark, '\0'});
}

bool lexer_at_word(Lexer *lexer)
{
    char next = lexer_peek(lexer);
    return next == '"' || !strchr(marks, next);
}

bool lexer_accept_word(Lexer *lexer, const char *word)
{
    size_t length = strlen(word);
    if (!lexer_at_word(lexer) || strncmp(lexer->at, word, length) != 0 ||
        !strchr(marks, lexer->at[length]))
        return false;
    lexer->at += length;
    return true;
}

const char *lexer_word(Lexer *lexer)
{
    if (!lexer_at_word(lexer))
        lexer_complain(lexer, "a word");
    Text word = {0};
    if (lexer_accept(lexer, '"')) {
        for (; *lexer->at && *lexer->at != '"'; lexer->at++) {
            lexer->at += lexer->at[0] == '\\' && (lexer->at[1] == '"' || lexer->at[1] == '\\');
            text_append_bytes(&word, lexer->at, 1);
        }
        lexer_expect(lexer, '"');
    } else {
        text_append_bytes(&word, lexer->at, strcspn(lexer->at, marks));
        lexer->at += strcspn(lexer->at, marks);
    }
    return text_finish(&word, lexer->arena);
}

static bool at_number(Lexer *lexer, bool *is_integer)
{
    char *real_end;
    char *integer_end;
    if (!lexer_at_word(lexer))
        return false;
    strtod(lexer->at, &real_end);
    strtoll(lexer->at, &integer_end, 10);
    *is_integer = integer_end == real_end;
    return real_end > lexer->at && strchr(marks, *real_end);
}

int64_t lexer_integer(Lexer *lexer)
{
    bool is_integer;
    if (!at_number(lexer, &is_integer) || !is_integer)
        lexer_complain(lexer, "an integer");
    return strtoll(lexer_word(lexer), NULL, 10);
}

static double read_real(Lexer *lexer)
{
    return strtod(lexer_word(lexer), NULL);
}

static ElementType accept_element(Lexer *lexer)
{
    for (ElementType type = ELEMENT_FLOAT; type < ELEMENT_TYPE_COUNT; type++)
        if (lexer_accept_word(lexer, element_name(type)))
            return type;
    return ELEMENT_UNDEFINED;
}

static Dimension read_dimension(Lexer *lexer)
{
    bool is_integer;
    if (at_number(lexer, &is_integer))
        return (Dimension){.has_value = true, .value = lexer_integer(lexer)};
    return (Dimension){.name = lexer_accept_word(lexer, "?") ? NULL : lexer_word(lexer)};
}

const Type *lexer_type(Lexer *lexer)
{
    Type type = {.kind = TYPE_TENSOR, .element = accept_element(lexer)};
    if (type.element == ELEMENT_UNDEFINED) {
        if (lexer_accept_word(lexer, "sequence"))
            type.kind = TYPE_SEQUENCE;
        else if (lexer_accept_word(lexer, "optional"))
            type.kind = TYPE_OPTIONAL;
        else
            lexer_complain(lexer, "a type");
        lexer_expect(lexer, '<');
        type.item = lexer->complaint ? NULL : lexer_type(lexer);
        lexer_expect(lexer, '>');
    } else if (lexer_accept(lexer, '[')) {
        VECTOR(Dimension) dims = {0};
        for (; lexer_at_word(lexer) && !lexer->arena->failed; lexer_accept(lexer, ','))
            VECTOR_PUSH(lexer->arena, &dims, read_dimension(lexer));
        lexer_expect(lexer, ']');
        type.has_shape = true;
        type.rank = dims.count;
        type.dims = dims.items;
    }
    return arena_copy(lexer->arena, &type, 1, sizeof type);
}

static void fill_with_noise(Tensor *tensor, const char *name, double deviation)
{
    Random random = {0};
    for (; *name; name++)
        random.state = random_bits(&random) + (uint8_t)*name;
    for (size_t i = 0; i < tensor->count; i++)
        tensor_set_real(tensor, i, deviation * random_normal(&random));
}

static void read_elements(Lexer *lexer, Tensor *tensor)
{
    size_t count = 0;
    bool is_integer;
    for (; at_number(lexer, &is_integer); count++) {
        int64_t integer = is_integer ? strtoll(lexer->at, NULL, 10) : 0;
        double real = read_real(lexer);
        size_t end = count == 0 ? tensor->count : MIN(count + 1, tensor->count);
        for (size_t i = count; i < end; i++) {
            if (is_integer && element_is_integer(tensor->type))
                tensor_set_int(tensor, i, integer);
            else
                tensor_set_real(tensor, i, real);
        }
    }
    if (count > 1 && count != tensor->count)
        lexer_complain(lexer, "as many elements as the shape has");
}

const Tensor *lexer_tensor(Lexer *lexer, const char *name)
{
    const Type *type = lexer_type(lexer);
    if (!type || type->rank > MAX_RANK)
        return NULL;
    int64_t dims[MAX_RANK];
    for (size_t i = 0; i < type->rank; i++)
        dims[i] = type->dims[i].value;
    Tensor *tensor = tensor_new(lexer->arena, type->element, type->rank, dims);
    if (tensor_is_readable(tensor) && lexer_accept(lexer, '~'))
        fill_with_noise(tensor, name, read_real(lexer));
    else if (tensor_is_readable(tensor))
        read_elements(lexer, tensor);
    return tensor;
}

static Bytes read_string(Lexer *lexer)
{
    const char *word = lexer_word(lexer);
    return (Bytes){(const uint8_t *)word, strlen(word)};
}

static void read_list(Lexer *lexer, Attribute *attribute)
{
    VECTOR(Bytes) words = {0};
    attribute->kind = ATTRIBUTE_INTS;
    for (; lexer_at_word(lexer) && !lexer->arena->failed; lexer_accept(lexer, ',')) {
        bool is_integer;
        if (!at_number(lexer, &is_integer))
            attribute->kind = ATTRIBUTE_STRINGS;
        else if (!is_integer)
            attribute->kind = ATTRIBUTE_FLOATS;
        VECTOR_PUSH(lexer->arena, &words, read_string(lexer));
    }
    lexer_expect(lexer, ']');
    int64_t *integers = ARENA_ARRAY(lexer->arena, int64_t, words.count);
    float *reals = ARENA_ARRAY(lexer->arena, float, words.count);
    for (size_t i = 0; integers && reals && i < words.count; i++) {
        integers[i] = strtoll((const char *)words.items[i].data, NULL, 10);
        reals[i] = strtof((const char *)words.items[i].data, NULL);
    }
    attribute->count = words.count;
    if (attribute->kind == ATTRIBUTE_INTS)
        attribute->integers = integers;
    else if (attribute->kind == ATTRIBUTE_FLOATS)
        attribute->reals = reals;
    else
        attribute->strings = words.items;
}

Attribute lexer_attribute(Lexer *lexer, const char *name)
{
    Attribute attribute = {.name = name, .kind = ATTRIBUTE_INT};
    Lexer ahead = *lexer;
    ElementType element = accept_element(&ahead);
    bool is_integer;
    if (element && lexer_peek(&ahead) == '[') {
        attribute.kind = ATTRIBUTE_TENSOR;
        attribute.tensor = lexer_tensor(lexer, name);
    } else if (element) {
        attribute.integer = accept_element(lexer);
    } else if (lexer_accept(lexer, '@')) {
        attribute.kind = ATTRIBUTE_FLOAT;
        attribute.reference = lexer_word(lexer);
    } else if (lexer_accept(lexer, '[')) {
        read_list(lexer, &attribute);
    } else if (!at_number(lexer, &is_integer)) {
        attribute.kind = ATTRIBUTE_STRING;
        attribute.string = read_string(lexer);
    } else if (is_integer) {
        attribute.integer = lexer_integer(lexer);
    } else {
        attribute.kind = ATTRIBUTE_FLOAT;
        attribute.real = (float)read_real(lexer);
    }
    return attribute;
}
