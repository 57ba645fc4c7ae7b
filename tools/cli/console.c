#include "tools/cli/console.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/json.h"
#include "base/printable.h"

enum { BAR_WIDTH = 30 };

static const char clear_line[] = "\r\033[K";

/* A second JSON document after the first would spoil both. */
static bool has_printed;

static bool is_terminal(FILE *stream)
{
    const char *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(terminal && same_string(terminal, "dumb"));
}

bool console_has_colour(FILE *stream)
{
    const char *refusal = getenv("NO_COLOR");
    return is_terminal(stream) && !(refusal && *refusal);
}

Status console_print(Text *text, Error *error)
{
    Status status = text_status(text, error);
    has_printed |= status == STATUS_OK && text->length > 0;
    if (status == STATUS_OK &&
        (fwrite(text_string(text), 1, text->length, stdout) < text->length || fflush(stdout) != 0))
        status = fail_errno(error, "cannot write the standard output");
    text_free(text);
    return status;
}

static void say(const char *speaker, const char *kind, const char *message)
{
    Text line = {0};
    text_append_printable(&line, message);
    fprintf(stderr, "%s%s%s: %s\n", is_terminal(stderr) ? clear_line : "", speaker, kind,
            line.failed ? "out of memory" : text_string(&line));
    text_free(&line);
}

void console_warn(const Command *command, const char *format, ...)
{
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    say(command->name, ": warning", message.failed ? "out of memory" : text_string(&message));
    text_free(&message);
}

void console_complain(const Command *command, const Error *error)
{
    say(command->name, "", error->message);
    if (error->hint[0])
        say("   help", "", error->hint);
}

static void draw_bar(void *user, const char *stage, size_t done, size_t total)
{
    (void)user;
    if (done >= total) {
        fputs(clear_line, stderr);
        return;
    }
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '-', BAR_WIDTH);
    memset(bar, '#', done * BAR_WIDTH / total);
    fprintf(stderr, "%s%s [%s] %zu/%zu", clear_line, stage, bar, done, total);
}

static void print_progress_line(void *user, const char *stage, size_t done, size_t total)
{
    (void)user;
    fprintf(stderr, "progress: %zu/%zu %s\n", done, total, stage);
}

Progress console_progress(void)
{
    const char *style = getenv("ONNX_PREFLIGHT_PROGRESS");
    if (style && same_string(style, "lines"))
        return (Progress){.report = print_progress_line};
    return (Progress){.report = is_terminal(stderr) ? draw_bar : NULL};
}

static void print_json_error(const Error *error)
{
    Json json = {0};
    json_t *object = json_add_object(&json, json_versioned_root(&json), "error");
    json_add_string(&json, object, "message", error->message);
    json_add_string(&json, object, "hint", error->hint[0] ? error->hint : NULL);
    Text text = {0};
    Error ignored; /* the standard error has the complaint already */
    if (json_finish(&text, &json, &ignored) == STATUS_OK)
        (void)console_print(&text, &ignored);
    text_free(&text);
}

int command_finish(Command *command, Status status, const Error *error, ExitCode code)
{
    Error late;
    if (status == STATUS_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        status = fail_errno(&late, "cannot write the standard output");
        error = &late;
    }
    if (status != STATUS_OK)
        console_complain(command, error);
    if (status != STATUS_OK && command->prints_json && !has_printed)
        print_json_error(error);
    arena_free(&command->arena);
    return status == STATUS_OK ? (int)code : EXIT_TROUBLE;
}
