#include <stdio.h>

#include "tools/cli/options.h"

enum { HELP_COLUMN = 28, LINE_WIDTH = 80 };

/* The cursor stands at `margin`, and later lines start there too. */
static void print_wrapped(const char *text, int margin)
{
    for (int column = margin; *text; text += strspn(text, " ")) {
        int length = (int)strcspn(text, " ");
        if (column > margin && column + 1 + length > LINE_WIDTH)
            column = printf("\n%*s", margin, "") - 1;
        column += printf("%s%.*s", column > margin ? " " : "", length, text);
        text += length;
    }
    putchar('\n');
}

static void print_option(const Option *option)
{
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s", option->name);
    if (option->argument)
        column += printf(" %s", option->argument);
    if (column + 2 > HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", HELP_COLUMN - column, "");
    print_wrapped(option->help, HELP_COLUMN);
}

static void print_lines(const char *first_lead, const char *lead, const char *name,
                        const char *lines)
{
    for (const char *start = first_lead; *lines; start = lead) {
        int length = (int)strcspn(lines, "\n");
        printf("%s%s %.*s\n", start, name, length, lines);
        lines += length + (lines[length] == '\n');
    }
}

void command_print_help(const Command *command)
{
    print_lines("Usage: ", "   or: ", command->name, command->usage);
    print_wrapped(command->summary, 0);
    for (const OptionGroup *group = command->groups; group->title; group++) {
        printf("\n%s:\n", group->title);
        for (const Option *option = group->options; option->name; option++)
            print_option(option);
    }
    putchar('\n');
    print_option(&(Option){.name = "help", .letter = 'h', .help = "show this text"});
    print_option(&(Option){.name = "version", .letter = 'V', .help = "show the version"});
    puts("\nExamples:");
    print_lines(" ", " ", "", command->examples);
    printf("\nThe full manual: man %s\n", command->name);
}
