#include "tools/cli/options.h"

#include <getopt.h>
#include <signal.h>
#include <stdlib.h>

#include "base/suggest.h"
#include "tools/cli/bus_error.h"
#include "tools/cli/console.h"

enum { FIRST_LONG_CODE = 256, HELP_CODE = 'h', VERSION_CODE = 'V' };

typedef struct {
    const Option *option;
    void *field;
} Binding;

/* getopt's view of the groups. `bindings` runs parallel to `longs`. */
typedef struct {
    VECTOR(struct option) longs;
    VECTOR(Binding) bindings;
    const char *letters;
} Grammar;

static _Noreturn void refuse(Command *command, Error *error)
{
    if (!error->hint[0] && error->status != STATUS_NO_MEMORY)
        error_hint(error, "try '%s --help'", command->name);
    exit(command_finish(command, error->status, error, EXIT_TROUBLE));
}

void command_refuse(Command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Error error;
    error_set(&error, STATUS_INVALID, "%s", arena_vprintf(&command->arena, format, arguments));
    va_end(arguments);
    refuse(command, &error);
}

static void require_memory(Command *command)
{
    Error error;
    if (arena_status(&command->arena, &error) != STATUS_OK)
        refuse(command, &error);
}

static Grammar make_grammar(Command *command)
{
    Arena *arena = &command->arena;
    /* The "-" returns operands in place, whatever POSIXLY_CORRECT says. */
    Grammar grammar = {.letters = "-:hV"};
    for (const OptionGroup *group = command->groups; group->title; group++) {
        for (const Option *option = group->options; option->name; option++) {
            int code = option->letter ? option->letter : FIRST_LONG_CODE + (int)grammar.longs.count;
            VECTOR_PUSH(arena, &grammar.longs,
                        (struct option){option->name, option->argument != NULL, NULL, code});
            VECTOR_PUSH(arena, &grammar.bindings,
                        (Binding){option, (char *)group->settings + option->offset});
            if (option->letter)
                grammar.letters = arena_printf(arena, "%s%c%s", grammar.letters, option->letter,
                                               option->argument ? ":" : "");
        }
    }
    VECTOR_PUSH(arena, &grammar.longs, (struct option){"help", no_argument, NULL, HELP_CODE});
    VECTOR_PUSH(arena, &grammar.longs, (struct option){"version", no_argument, NULL, VERSION_CODE});
    VECTOR_PUSH(arena, &grammar.longs, (struct option){0});
    require_memory(command);
    return grammar;
}

/* getopt_long accepts abbreviations, which the next new option could make ambiguous. */
static void require_full_name(Command *command, const Grammar *grammar, const char *word)
{
    if (strncmp(word, "--", 2) != 0 || !word[2])
        return;
    const char *name = arena_strndup(&command->arena, word + 2, strcspn(word + 2, "="));
    Suggestions near = {.typed = arena_printf(&command->arena, "--%s", name)};
    for (size_t i = 0; i + 1 < grammar->longs.count; i++) {
        const struct option *known = &grammar->longs.items[i];
        if (same_string(known->name, name) && !known->has_arg && strchr(word, '='))
            command_refuse(command, "--%s takes no value", name);
        if (same_string(known->name, name))
            return;
        suggestions_offer(&near, arena_printf(&command->arena, "--%s", known->name));
    }
    require_memory(command);
    Error error;
    error_set(&error, STATUS_INVALID, "unknown option '--%s'", name);
    suggestions_hint(&near, &error);
    refuse(command, &error);
}

static void apply(Command *command, const Grammar *grammar, int code)
{
    for (size_t i = 0; i < grammar->bindings.count; i++) {
        if (grammar->longs.items[i].val != code)
            continue;
        const Option *option = grammar->bindings.items[i].option;
        OptionUse use = {option, optarg, grammar->bindings.items[i].field, &command->arena};
        Error error;
        if (option->parse(&use, &error) != STATUS_OK) {
            error_prefix(&error, "--%s", option->name);
            refuse(command, &error);
        }
    }
}

/* Asked before parsing, so that a mistake earlier on the line is reported as JSON too. */
static bool asks_for_json(int argc, char **argv)
{
    bool is_json = false;
    for (int i = 1; i < argc && !same_string(argv[i], "--"); i++) {
        if (same_string(argv[i], "--format") && i + 1 < argc)
            is_json = same_string(argv[++i], "json");
        else if (strncmp(argv[i], "--format=", strlen("--format=")) == 0)
            is_json = same_string(argv[i], "--format=json");
    }
    return is_json;
}

void command_parse(Command *command, int argc, char **argv)
{
    /* A limit on file size then fails the write, as a full disk does. */
    signal(SIGXFSZ, SIG_IGN);
    bus_error_catch(command);
    command->prints_json = asks_for_json(argc, argv);
    Grammar grammar = make_grammar(command);
    while (optind < argc) {
        const char *word = argv[optind];
        require_full_name(command, &grammar, word);
        int code = getopt_long(argc, argv, grammar.letters, grammar.longs.items, NULL);
        if (code == -1)
            break;
        if (code == HELP_CODE)
            command_print_help(command);
        if (code == VERSION_CODE)
            printf("%s (%s) %s\n", command->name, PACKAGE_NAME, PACKAGE_VERSION);
        if (code == HELP_CODE || code == VERSION_CODE)
            exit(command_finish(command, STATUS_OK, NULL, EXIT_FINE));
        if (code == ':')
            command_refuse(command, "%s needs a value", word);
        if (code == '?')
            command_refuse(command, "unknown option '%s'", word);
        if (code == 1)
            VECTOR_PUSH(&command->arena, &command->operands, optarg);
        else
            apply(command, &grammar, code);
    }
    for (; optind < argc; optind++)
        VECTOR_PUSH(&command->arena, &command->operands, argv[optind]);
    require_memory(command);
}

void command_expect_operands(Command *command, size_t least, size_t most, const char *what)
{
    if (command->operands.count < least)
        command_refuse(command, "give %s", what);
    if (command->operands.count > most)
        command_refuse(command, "unexpected argument '%s'", command->operands.items[most]);
}
