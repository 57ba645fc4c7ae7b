/* The stock parsers of option arguments. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/cli/options.h"

Status option_flag(const OptionUse *use, Error *error)
{
    (void)error;
    *(bool *)use->field = true;
    return STATUS_OK;
}

Status option_negation(const OptionUse *use, Error *error)
{
    (void)error;
    *(bool *)use->field = false;
    return STATUS_OK;
}

Status option_string(const OptionUse *use, Error *error)
{
    if (!*use->argument)
        return fail(error, STATUS_INVALID, "the value is empty");
    *(const char **)use->field = use->argument;
    return STATUS_OK;
}

/* Devices are left out: /dev/null may well be both. */
static bool is_standard_output(const char *path)
{
    struct stat named, standard;
    return stat(path, &named) == 0 && !S_ISCHR(named.st_mode) &&
           fstat(STDOUT_FILENO, &standard) == 0 && named.st_dev == standard.st_dev &&
           named.st_ino == standard.st_ino;
}

Status option_output(const OptionUse *use, Error *error)
{
    if (same_string(use->argument, "-") || is_standard_output(use->argument))
        return fail(error, STATUS_INVALID,
                    "name a file other than the standard output, where the results are printed");
    return option_string(use, error);
}

Status option_repeated(const OptionUse *use, Error *error)
{
    if (!*use->argument)
        return fail(error, STATUS_INVALID, "the value is empty");
    VECTOR_PUSH(use->arena, (StringList *)use->field, use->argument);
    return arena_status(use->arena, error);
}

Status option_names(const OptionUse *use, Error *error)
{
    static const char separators[] = ", ";
    const char *rest = use->argument + strspn(use->argument, separators);
    if (!*rest)
        return fail(error, STATUS_INVALID, "the value is empty");
    while (*rest) {
        size_t length = strcspn(rest, separators);
        VECTOR_PUSH(use->arena, (StringList *)use->field, arena_strndup(use->arena, rest, length));
        rest += length + strspn(rest + length, separators);
    }
    return arena_status(use->arena, error);
}

static Status parse_whole_number(const OptionUse *use, size_t least, Error *error)
{
    char *end;
    errno = 0;
    long long number = strtoll(use->argument, &end, 10);
    if (!isdigit((uint8_t)*use->argument) || *end || (size_t)number < least)
        return fail(error, STATUS_INVALID, "'%s' is not a whole number from %zu up", use->argument,
                    least);
    if (errno == ERANGE)
        return fail(error, STATUS_INVALID, "%s is too large", use->argument);
    *(size_t *)use->field = (size_t)number;
    return STATUS_OK;
}

Status option_count(const OptionUse *use, Error *error)
{
    return parse_whole_number(use, 0, error);
}

Status option_positive(const OptionUse *use, Error *error)
{
    return parse_whole_number(use, 1, error);
}

Status option_real(const OptionUse *use, Error *error)
{
    char *end;
    double number = strtod(use->argument, &end);
    if (end == use->argument || *end || !isfinite(number))
        return fail(error, STATUS_INVALID, "'%s' is not a number such as 0.5", use->argument);
    *(double *)use->field = number;
    return STATUS_OK;
}

Status option_choice(const OptionUse *use, Error *error)
{
    const char *word = use->option->argument;
    for (int place = 0; *word; place++) {
        size_t length = strcspn(word, "|");
        if (strlen(use->argument) == length && strncmp(word, use->argument, length) == 0) {
            memcpy(use->field, &place, sizeof place);
            return STATUS_OK;
        }
        word += length + (word[length] == '|');
    }
    return fail(error, STATUS_INVALID, "'%s' is not one of %s", use->argument,
                use->option->argument);
}
