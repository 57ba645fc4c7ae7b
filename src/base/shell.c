#include "base/shell.h"

#include "base/printable.h"

static const char plain_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@";

static bool is_printable(Arena *arena, const char *string)
{
    Text shown = {0};
    text_append_printable(&shown, string);
    return same_string(text_finish(&shown, arena), string);
}

const char *shell_word(Arena *arena, const char *word)
{
    if (word[0] && !word[strspn(word, plain_characters)])
        return word;

    /* Between $' and ', a shell understands the \xNN that stands for an unprintable byte. */
    bool needs_escapes = !is_printable(arena, word);
    Text quoted = {0};
    text_append(&quoted, needs_escapes ? "$'" : "'");
    for (const char *at = word; *at; at++) {
        if (needs_escapes && (*at == '\'' || *at == '\\'))
            text_append(&quoted, "\\");
        else if (*at == '\'')
            text_append(&quoted, "'\\'");
        text_append_bytes(&quoted, at, 1);
    }
    text_append(&quoted, "'");

    Text shown = {0};
    text_append_printable(&shown, text_finish(&quoted, arena));
    return text_finish(&shown, arena);
}

const char *shell_path(Arena *arena, const char *path)
{
    return shell_word(arena, path[0] == '-' ? arena_printf(arena, "./%s", path) : path);
}
