#include "debug/wording.h"

#include <ctype.h>

enum { LONGEST_MESSAGE = 1024 };

static const char path_separators[] = " \t\n'\"()[]<>,;=";

/* Bytes past ASCII count, so that a letter in UTF-8 is not a boundary. */
static bool is_word_character(char character)
{
    return isalnum((uint8_t)character) || character == '_' || (uint8_t)character > 127;
}

/* Marks in `message`, not in the copy, so that overlapping names are all found. */
static void blank_name(char *copy, const char *message, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = message; length > 0 && (at = strstr(at, name)); at++)
        if ((at == message || !is_word_character(at[-1])) && !is_word_character(at[length]))
            memset(copy + (at - message), ' ', length);
}

static void blank_paths(char *copy, const char *message)
{
    for (const char *at = message; *at; at += strspn(at, path_separators)) {
        size_t length = strcspn(at, path_separators);
        if (memchr(at, '/', length))
            memset(copy + (at - message), ' ', length);
        at += length;
    }
}

/* Leaves the words that have no digit, each followed by a space. */
static void keep_plain_words(char *words, const char *text)
{
    while (*text) {
        size_t length = 0;
        while (is_word_character(text[length]))
            length++;
        if (length > 0 && strcspn(text, "0123456789") >= length) {
            words = mempcpy(words, text, length);
            *words++ = ' ';
        }
        text += MAX(length, 1);
    }
    *words = '\0';
}

static void find_gist(char *gist, const char *whole, const Model *model)
{
    /* The runtime wraps a kernel's message once for each subgraph around it. */
    static const char wrapper[] = "Status Message: ";
    for (const char *inner; (inner = strstr(whole, wrapper));)
        whole = inner + strlen(wrapper);
    char message[LONGEST_MESSAGE] = {0}, copy[LONGEST_MESSAGE];
    memcpy(message, whole, strnlen(whole, sizeof message - 1));
    memcpy(copy, message, sizeof copy);
    blank_paths(copy, message);
    for (size_t id = 0; id < model->values.count; id++)
        blank_name(copy, message, model->values.items[id]->name);
    for (size_t id = 0; id < model->nodes.count; id++)
        blank_name(copy, message, model->nodes.items[id]->name);
    keep_plain_words(gist, copy);
}

bool messages_agree(const char *a, const char *b, const Model *model)
{
    char gists[2][LONGEST_MESSAGE + 1];
    find_gist(gists[0], a, model);
    find_gist(gists[1], b, model);
    return same_string(gists[0], gists[1]);
}

void text_append_without_paths(Text *text, const char *message)
{
    for (const char *first = message; *message;) {
        size_t length = strcspn(message, path_separators);
        /* Between quotes, a path may hold spaces and brackets. */
        bool is_quoted =
            message > first && strchr("'\"", message[-1]) && memchr(message, '/', length);
        const char *closing = is_quoted ? strchr(message, message[-1]) : NULL;
        length = closing ? (size_t)(closing - message) : length;
        const char *slash = memrchr(message, '/', length);
        const char *start = slash && length > 1 ? slash + 1 : message;
        message += length + strspn(message + length, path_separators);
        text_append_bytes(text, start, (size_t)(message - start));
    }
}

/* Past "void a::f(T) const [with T = int] ", or `start` if that is no signature. */
static const char *skip_signature(const char *start)
{
    const char *end = strchr(start, '('), *name = end;
    while (name && name > start && name[-1] != ' ')
        name--;
    if (!end || !memmem(name, (size_t)(end - name), "::", 2))
        return start;
    for (int depth = 0; *end; end++) {
        depth += (*end == '(' || *end == '[') - (*end == ')' || *end == ']');
        if (depth == 0 && *end == ' ' && !starts_with(end, " const ") &&
            !starts_with(end, " [with "))
            return end + 1;
    }
    return start;
}

void text_append_runtime_words(Text *text, const char *message)
{
    /* The file that it names is a temporary one. */
    static const char failed[] = " failed:";
    if (starts_with(message, "Load model from ") && strstr(message, failed))
        message = strstr(message, failed) + strlen(failed);
    while (*message) {
        size_t length = strcspn(message, " ");
        const char *end = message + length + (message[length] == ' ');
        const char *colon = memrchr(message, ':', length);
        bool is_place = message[0] == '/' && colon && isdigit((uint8_t)colon[1]);
        if (is_place)
            message = (const char *)memrchr(message, '/', length) + 1;
        text_append_bytes(text, message, (size_t)(end - message));
        message = is_place ? skip_signature(end) : end;
    }
}
