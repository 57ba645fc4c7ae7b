/* Findings as a compiler would print them: where, what, what it will cause. Then what to run. */
#include "base/printable.h"
#include "report/formats.h"
#include "report/prose.h"

enum { LINE_WIDTH = 100 };

static const char indent[] = "   ";
static const char bold[] = "\033[1m", command_colour[] = "\033[32m", plain[] = "\033[0m";
static const char *const severity_colours[SEVERITY_COUNT] = {"\033[1;36m", "\033[1;33m",
                                                             "\033[1;31m"};

typedef struct {
    Text *text;
    bool has_colour;
    Arena arena;
    const char *path; /* printable */
} Printer;

static const char *style(const Printer *printer, const char *escape)
{
    return printer->has_colour ? escape : "";
}

static void print_message(Printer *printer, const Finding *finding)
{
    text_append(printer->text, finding->message);
    if (finding->graph != finding->graph->model->graph)
        text_printf(printer->text, " (in %s)", graph_location(&printer->arena, finding->graph));
}

static void print_heading(Printer *printer, const Finding *finding)
{
    text_printf(printer->text, "%s%s: %s%s[%s]%s%s: ", style(printer, bold), printer->path,
                style(printer, severity_colours[finding->severity]),
                severity_name(finding->severity), finding->rule->name, style(printer, plain),
                style(printer, bold));
    print_message(printer, finding);
    text_printf(printer->text, "%s\n", style(printer, plain));
    text_append_columns(printer->text, finding->details.items, finding->details.count, indent);
}

static void print_help(Printer *printer, const char *help)
{
    text_append_wrapped(printer->text, arena_printf(&printer->arena, "help: %s", help), indent,
                        LINE_WIDTH);
}

/* A help that leads up to its commands ends in a colon, but here those come at the end. */
static void print_advice(Printer *printer, const Finding *finding)
{
    const char *help = finding->help;
    const Fix *fix = finding->fix;
    if (finding->consequence)
        text_append_wrapped(printer->text, finding->consequence, indent, LINE_WIDTH);
    if (help && help[0] && help[strlen(help) - 1] == ':')
        help = arena_printf(&printer->arena, "%.*s.", (int)strlen(help) - 1, help);
    if (!help && fix)
        help = arena_printf(&printer->arena, "onnx-prune%s%s can %s.", fix->options ? " " : "",
                            fix->options ? fix->options : "", fix->description);
    if (help)
        print_help(printer, help);
}

typedef struct {
    const char *line;
    StringList rules; /* that suggest it */
} Suggestion;

typedef VECTOR(Suggestion) SuggestionList;

static void suggest(SuggestionList *suggestions, Arena *arena, const char *line, const Rule *rule)
{
    size_t at = 0;
    while (at < suggestions->count && !same_string(suggestions->items[at].line, line))
        at++;
    if (at == suggestions->count)
        VECTOR_PUSH(arena, suggestions, (Suggestion){.line = line});
    if (arena->failed)
        return;
    StringList *rules = &suggestions->items[at].rules;
    for (size_t i = 0; i < rules->count; i++)
        if (rules->items[i] == rule->name)
            return;
    VECTOR_PUSH(arena, rules, rule->name);
}

static const char *heading_of(Arena *arena, const StringList *rules)
{
    Text text = {0};
    for (size_t i = 0; i < rules->count; i++)
        text_printf(&text, "%s%s", i > 0 ? ", " : "for ", rules->items[i]);
    text_append(&text, ":");
    return text_finish(&text, arena);
}

static void print_commands(Printer *printer, const LintResult *result)
{
    Arena *arena = &printer->arena;
    SuggestionList suggestions = {0};
    for (size_t i = 0; i < result->findings.count; i++) {
        const Finding *finding = result->findings.items[i];
        for (size_t k = 0; k < finding->commands.count; k++)
            suggest(&suggestions, arena, finding->commands.items[k], finding->rule);
    }
    const char *previous = "";
    for (size_t i = 0; i < suggestions.count; i++) {
        const char *heading = heading_of(arena, &suggestions.items[i].rules);
        text_append_wrapped(printer->text, same_string(heading, previous) ? "or:" : heading, "",
                            LINE_WIDTH);
        text_printf(printer->text, "%s%s%s%s\n", indent, style(printer, command_colour),
                    suggestions.items[i].line, style(printer, plain));
        previous = heading;
    }
    text_append(printer->text, suggestions.count > 0 ? "\n" : "");
}

static bool same_rule(const Finding *a, const Finding *b)
{
    return a->rule == b->rule && a->severity == b->severity;
}

static bool same_advice(const Finding *a, const Finding *b)
{
    if (!a->fix || !b->fix)
        return a->fix == b->fix;
    return a->fix->is_safe == b->fix->is_safe;
}

static void print_repeats(Printer *printer, const Finding *example, size_t count)
{
    if (count == 1)
        text_printf(printer->text, "%salso: ", indent);
    else
        text_printf(printer->text, "%sand %zu more, such as: ", indent, count);
    print_message(printer, example);
    text_append(printer->text, "\n");
}

/* Prints the first finding and folds its repeats into it, clearing them from the list. */
static void print_entry(Printer *printer, const Finding **findings, size_t count)
{
    const Finding *first = findings[0], *example = NULL;
    size_t repeats = 0;
    for (size_t i = 1; i < count && (!findings[i] || same_rule(first, findings[i])); i++) {
        if (!findings[i] || !same_advice(first, findings[i]))
            continue;
        if (repeats++ == 0)
            example = findings[i];
        findings[i] = NULL;
    }
    findings[0] = NULL;
    print_heading(printer, first);
    if (example)
        print_repeats(printer, example, repeats);
    print_advice(printer, first);
    text_append(printer->text, "\n");
}

static void print_summary(Printer *printer, const LintResult *result)
{
    text_printf(printer->text, "%s%s:%s", style(printer, bold), printer->path,
                style(printer, plain));
    const char *separator = " ";
    for (Severity severity = SEVERITY_COUNT; severity-- > 0;) {
        size_t count = result->counts[severity];
        if (count == 0)
            continue;
        text_printf(printer->text, "%s%zu %s%s", separator, count, severity_name(severity),
                    plural(count));
        separator = ", ";
    }
    size_t safe = 0;
    for (size_t i = 0; i < result->findings.count; i++)
        safe += result->findings.items[i]->fix && result->findings.items[i]->fix->is_safe;
    if (safe > 0)
        text_printf(printer->text, "; onnx-prune repairs %zu", safe);
    text_append(printer->text, result->findings.count == 0 ? " no findings\n" : "\n");
}

void text_report_add(Report *report, const char *path, const LintResult *result)
{
    Printer printer = {.text = &report->text, .has_colour = report->has_colour};
    Text shown = {0};
    text_append_printable(&shown, path);
    printer.path = text_finish(&shown, &printer.arena);

    size_t count = result->findings.count;
    const Finding **pending =
        arena_copy(&printer.arena, result->findings.items, count, sizeof *pending);
    /* Whoever names a target asks about that first. */
    for (size_t i = 0; pending && i < count; i++)
        if (pending[i] && pending[i]->rule->needs_target)
            print_entry(&printer, &pending[i], count - i);
    for (size_t i = 0; pending && i < count; i++)
        if (pending[i])
            print_entry(&printer, &pending[i], count - i);
    print_commands(&printer, result);
    print_summary(&printer, result);
    report->text.failed |= printer.arena.failed;
    arena_free(&printer.arena);
}
