#include "runtime/find.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/macros.h"
#include "base/path.h"

void *runtime_library_open(const char *path)
{
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

/* Only Python knows which onnxruntime it imports, so the wheel has a script that prints that. */
static bool ask_python(char library[PATH_MAX])
{
    char script[PATH_MAX];
    int ends[2];
    if (!path_beside_program(script, PACKAGE_NAME "-runtime") || pipe2(ends, O_CLOEXEC) != 0)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child;
    if (posix_spawn(&child, script, &actions, NULL, (char *[]){script, NULL}, environ) == 0)
        waitpid(child, NULL, 0); /* one path fits in the pipe */
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    ssize_t length = read(ends[0], library, PATH_MAX - 1);
    close(ends[0]);
    library[MAX(length, 0)] = '\0';
    return length > 0;
}

void *runtime_library_find(void)
{
    static const char *const nearby[] = {
        "../lib/" PACKAGE_NAME "/" RUNTIME_LIBRARY_NAME,
        "runtime/" RUNTIME_LIBRARY_NAME, /* in a build folder */
    };
    static const char *const elsewhere[] = {PKGLIBDIR "/" RUNTIME_LIBRARY_NAME,
                                            RUNTIME_LIBRARY_NAME, RUNTIME_LIBRARY_NAME ".1"};
    char path[PATH_MAX];
    void *library = ask_python(path) ? runtime_library_open(path) : NULL;
    for (size_t i = 0; !library && i < COUNT_OF(nearby); i++)
        if (path_beside_program(path, nearby[i]))
            library = runtime_library_open(path);
    for (size_t i = 0; !library && i < COUNT_OF(elsewhere); i++)
        library = runtime_library_open(elsewhere[i]);
    return library;
}
