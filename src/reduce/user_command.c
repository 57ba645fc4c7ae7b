#include "reduce/user_command.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/path.h"
#include "base/scratch_folder.h"
#include "base/shell.h"
#include "data/array/npz_writer.h"
#include "debug/wording.h"
#include "io/io.h"

typedef struct {
    StringList words; /* ended by NULL */
    int *refusal;     /* shared: why it could not be started */
} Launch;

bool user_command_has_mark(const UserCommand *command, const char *mark)
{
    for (size_t i = 0; i < command->words.count; i++)
        if (strstr(command->words.items[i], mark))
            return true;
    return false;
}

static const char *fill_marks(Arena *arena, const char *word, const char *model, const char *inputs)
{
    Text filled = {0};
    while (*word) {
        if (starts_with(word, MODEL_MARK)) {
            text_append(&filled, model);
            word += strlen(MODEL_MARK);
        } else if (starts_with(word, INPUTS_MARK)) {
            text_append(&filled, inputs);
            word += strlen(INPUTS_MARK);
        } else {
            text_append_bytes(&filled, word++, 1);
        }
    }
    return text_finish(&filled, arena);
}

static void execute(void *user)
{
    const Launch *launch = user;
    signal(SIGXFSZ, SIG_DFL);
    execvp(launch->words.items[0], (char *const *)launch->words.items);
    *launch->refusal = errno;
}

/* Copies the last line that has one of the words, in any case. "" is in every line with text. */
static bool find_line(CommandResult *result, const char *stream, const char *const *words,
                      size_t count)
{
    bool is_found = false;
    for (size_t length; *(stream += strspn(stream, " \t\r\n")); stream += length) {
        char line[sizeof result->complaint];
        length = strcspn(stream, "\r\n");
        snprintf(line, sizeof line, "%.*s", (int)length, stream);
        for (size_t i = 0; i < count; i++) {
            if (strcasestr(line, words[i])) {
                memcpy(result->complaint, line, sizeof line);
                is_found = true;
            }
        }
    }
    return is_found;
}

static bool find_line_in_either(CommandResult *result, const ChildResult *child,
                                const char *const *words, size_t count)
{
    return find_line(result, child->err, words, count) ||
           find_line(result, child->out, words, count);
}

static void read_failure(CommandResult *result, const UserCommand *command,
                         const ChildResult *child)
{
    static const char *const alarms[] = {"error", "exception", "assert", "fatal", "what():"};
    static const char *const refusals[] = {"fail", "support", "invalid", "cannot"};
    if (command->expected) {
        result->has_failed =
            strstr(child->err, command->expected) || strstr(child->out, command->expected);
        find_line_in_either(result, child, &command->expected, 1);
        return;
    }
    result->has_failed = child->ending != CHILD_EXITED || child->code != 0;
    bool has_exited = child->ending == CHILD_EXITED;
    /* A program that crashes or hangs says nothing of it, so its last words are chance. */
    if (!has_exited && !(child->ending == CHILD_SIGNALLED && child->code == SIGABRT))
        return;
    if (!find_line_in_either(result, child, alarms, COUNT_OF(alarms)) &&
        !find_line_in_either(result, child, refusals, COUNT_OF(refusals)) && has_exited)
        find_line_in_either(result, child, (const char *[]){""}, 1);
}

static Status launch_and_read(CommandResult *result, const UserCommand *command, Launch *launch,
                              Error *error)
{
    ChildResult child;
    TRY(child_run(&child, &(ChildJob){execute, NULL, launch, command->seconds, command->expected},
                  error));
    errno = *launch->refusal;
    if (errno != 0)
        return fail_errno(error, "cannot run '%s'", launch->words.items[0]);
    *result = (CommandResult){.ending = child.ending, .code = child.code};
    read_failure(result, command, &child);
    Text ending = {0};
    text_append_ending(&ending, &child, command->seconds);
    snprintf(result->message, sizeof result->message, "the command %s%s%s", text_string(&ending),
             result->complaint[0] ? ": " : "", result->complaint);
    Status status = text_status(&ending, error);
    text_free(&ending);
    return status;
}

static Status write_files(Launch *launch, Arena *arena, const UserCommand *command,
                          const Reproducer *reproducer, const char *folder, Error *error)
{
    const char *model = path_join(arena, folder, MODEL_FILE);
    const char *inputs = path_join(arena, folder, INPUTS_FILE);
    for (size_t i = 0; i < command->words.count; i++)
        VECTOR_PUSH(arena, &launch->words,
                    fill_marks(arena, command->words.items[i], model, inputs));
    VECTOR_PUSH(arena, &launch->words, NULL);
    TRY(arena_status(arena, error));
    if (user_command_has_mark(command, INPUTS_MARK))
        TRY(npz_write_file(inputs, &reproducer->inputs, error));
    return model_write(reproducer->model, model, error);
}

Status user_command_run(CommandResult *result, const UserCommand *command,
                        const Reproducer *reproducer, Error *error)
{
    Launch launch = {.refusal = shared_memory_new(sizeof(int))};
    if (!launch.refusal)
        return fail_memory(error);
    Arena arena = {0};
    ScratchFolder folder;
    Status status = scratch_folder_make(&folder, error);
    if (status == STATUS_OK)
        status = write_files(&launch, &arena, command, reproducer, folder.path, error);
    if (status == STATUS_OK)
        status = launch_and_read(result, command, &launch, error);
    scratch_folder_remove(&folder);
    arena_free(&arena);
    shared_memory_free(launch.refusal, sizeof(int));
    return status;
}

bool user_command_fails_alike(const UserCommand *command, const CommandResult *a,
                              const CommandResult *b, const Model *model)
{
    return a->has_failed && b->has_failed &&
           (command->expected || (a->ending == b->ending && a->code == b->code &&
                                  messages_agree(a->complaint, b->complaint, model)));
}

static const char *public_word(Arena *arena, const char *word, bool is_program)
{
    if (!is_program && word[0] == '-' && !strchr(word, '='))
        return word[1] == '-' ? word : arena_strndup(arena, word, 2);
    if (!is_program && word[0] == '-')
        return arena_printf(arena, "%.*s=%s", (int)strcspn(word, "="), word,
                            public_word(arena, strrchr(word, '=') + 1, false));
    if (same_string(word, MODEL_MARK) || same_string(word, INPUTS_MARK))
        return fill_marks(arena, word, MODEL_FILE, INPUTS_FILE);
    return is_program || (path_exists(word) && !path_is_folder(word)) ? path_base(word) : "...";
}

void text_append_public_command(Text *text, Arena *arena, const UserCommand *command)
{
    for (size_t i = 0; i < command->words.count; i++)
        text_printf(text, "%s%s", i > 0 ? " " : "",
                    shell_word(arena, public_word(arena, command->words.items[i], i == 0)));
}
