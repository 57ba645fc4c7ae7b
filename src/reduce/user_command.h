/* The user's own test of a model, such as a converter. It runs without a shell. */
#ifndef REDUCE_USER_COMMAND_H
#define REDUCE_USER_COMMAND_H

#include "debug/child.h"
#include "reduce/reproducer.h"

#define MODEL_MARK "{}"
#define INPUTS_MARK "{inputs}"
#define MODEL_FILE "model.onnx"
#define INPUTS_FILE "inputs.npz"

typedef struct {
    StringList words;     /* the marks in them stand for the two files */
    const char *expected; /* if set, it fails when it prints this, however it ends */
    double seconds;
} UserCommand;

typedef struct {
    bool has_failed;
    ChildEnding ending;
    int code;
    char complaint[512]; /* the line of its output that says why, or "" */
    char message[1024];  /* all of the above as a sentence; not yet printable */
} CommandResult;

bool user_command_has_mark(const UserCommand *command, const char *mark);

/* On copies of the files, in a folder that goes afterwards. The caller holds back interrupts. */
Status user_command_run(CommandResult *result, const UserCommand *command,
                        const Reproducer *reproducer, Error *error);

/* Whether both are failures, and alike but for numbers, paths and the names of `model`. */
bool user_command_fails_alike(const UserCommand *command, const CommandResult *a,
                              const CommandResult *b, const Model *model);

/* As it may be published: the options' values, which may be keys or tokens, are left out. */
void text_append_public_command(Text *text, Arena *arena, const UserCommand *command);

#endif
