/* Command lines from tables, which also make --help. Groups are shared between tools. */
#ifndef TOOLS_CLI_OPTIONS_H
#define TOOLS_CLI_OPTIONS_H

#include "base/vector.h"

typedef struct Option Option;

/* One appearance of an option on the command line. */
typedef struct {
    const Option *option;
    const char *argument;
    void *field;
    Arena *arena;
} OptionUse;

/* Stores the argument in the field. A failure says only what is wrong with the argument. */
typedef Status OptionParser(const OptionUse *use, Error *error);

struct Option {
    const char *name;     /* NULL ends a table */
    char letter;          /* or 0 */
    const char *argument; /* its name in --help, or NULL for a flag */
    OptionParser *parse;
    size_t offset; /* of the field in the group's settings */
    const char *help;
};

OptionParser option_flag;     /* bool */
OptionParser option_negation; /* bool, which it clears */
OptionParser option_string;   /* const char * */
OptionParser option_output;   /* const char *: a file to write, apart from what is printed */
OptionParser option_repeated; /* StringList, an item each time */
OptionParser option_names;    /* StringList, also split at commas */
OptionParser option_count;    /* size_t, from 0 */
OptionParser option_positive; /* size_t, from 1 */
OptionParser option_real;     /* double, finite */
OptionParser option_choice;   /* int or enum: the place of the word in an `argument` like "a|b" */

typedef enum { FORMAT_TEXT, FORMAT_JSON } Format;

/* The row of --format, for settings that have a `Format format`. */
#define FORMAT_OPTION(Settings)                                                                    \
    {                                                                                              \
        "format", 0, "text|json", option_choice, offsetof(Settings, format),                       \
            "how to print the result (default: text)"                                              \
    }

typedef struct {
    const char *title; /* NULL ends a list */
    const Option *options;
    void *settings;
} OptionGroup;

typedef struct {
    const char *name;
    const char *usage;    /* what follows the name; one form a line */
    const char *summary;  /* a sentence or two, without line breaks */
    const char *examples; /* one a line */
    const OptionGroup *groups;
    /* Filled by command_parse, and released by command_finish. */
    StringList operands;
    bool prints_json;
    Arena arena;
} Command;

/* Exits after --help or --version, or with a complaint about bad usage. */
void command_parse(Command *command, int argc, char **argv);
/* Exits unless there are from `least` to `most` operands; `what` is like "a model". */
void command_expect_operands(Command *command, size_t least, size_t most, const char *what);
_Noreturn void command_refuse(Command *command, const char *format, ...) PRINTF_LIKE(2);

void command_print_help(const Command *command);

#endif
