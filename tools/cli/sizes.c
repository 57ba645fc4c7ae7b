#include "tools/cli/sizes.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

/* A number, or a name that leaves the size dynamic. */
static Status parse_size(Dimension *size, const char *word, Error *error)
{
    if (isalpha((unsigned char)word[0]) || word[0] == '_') {
        *size = (Dimension){.name = word};
        return STATUS_OK;
    }
    char *end;
    errno = 0;
    *size = (Dimension){.has_value = true, .value = strtoll(word, &end, 10)};
    if (!isdigit((unsigned char)word[0]) || *end || errno)
        return fail(error, STATUS_INVALID, "'%s' is not a size; write sizes as in 1,3,640,640",
                    word);
    return STATUS_OK;
}

static Status parse_setting(SizeSetting *setting, const OptionUse *use, Error *error)
{
    const char *equals = strrchr(use->argument, '=');
    Dimension *sizes = ARENA_ARRAY(use->arena, Dimension, MAX_RANK);
    if (!sizes)
        return fail_memory(error);
    if (!equals || equals == use->argument)
        return fail(error, STATUS_INVALID, "'%s' is not of the form %s", use->argument,
                    use->option->argument);
    *setting = (SizeSetting){
        arena_strndup(use->arena, use->argument, (size_t)(equals - use->argument)), 0, sizes};
    for (const char *separator = equals; equals[1] && *separator;) {
        size_t length = strcspn(separator + 1, ",");
        if (setting->count == MAX_RANK)
            return fail(error, STATUS_INVALID, "a shape has at most %d sizes", MAX_RANK);
        const char *word = arena_strndup(use->arena, separator + 1, length);
        TRY(arena_status(use->arena, error));
        TRY(parse_size(&sizes[setting->count++], word, error));
        separator += length + 1;
    }
    return STATUS_OK;
}

static Status option_shape(const OptionUse *use, Error *error)
{
    SizeSetting setting;
    TRY(parse_setting(&setting, use, error));
    VECTOR_PUSH(use->arena, (SizeSettings *)use->field, setting);
    return arena_status(use->arena, error);
}

static Status option_size(const OptionUse *use, Error *error)
{
    const SizeSettings *settings = use->field;
    TRY(option_shape(use, error));
    if (settings->items[settings->count - 1].count != 1)
        return fail(error, STATUS_INVALID, "'%s' must give one size, as in batch=1", use->argument);
    return STATUS_OK;
}

const Option size_options[] = {
    {"input", 0, "NAME=SIZES", option_shape, offsetof(SizeOptions, inputs),
     "set the shape of an input, as in images=1,3,640,640"},
    {"dim", 0, "NAME=SIZE", option_size, offsetof(SizeOptions, dims),
     "set a dynamic size by its name, as in batch=1"},
    {0},
};
