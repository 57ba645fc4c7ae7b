#include "tools/cli/bus_error.h"

#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "tools/cli/console.h"

static Command speaker;

/* A line of the kernel's list is "START-END MODE OFFSET DEVICE INODE PATH". */
static const char *find_mapped_file(char *line, int size, uintptr_t address)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    const char *path = NULL;
    while (maps && !path && fgets(line, size, maps)) {
        char *end;
        line[strcspn(line, "\n")] = '\0';
        if (strtoull(line, &end, 16) <= address && address < strtoull(end + 1, NULL, 16))
            path = strchr(line, '/');
    }
    if (maps)
        fclose(maps);
    return path ? path : "an input";
}

/*
 * The fault comes from the read of an input, never from within the allocator, so the handler may
 * use the C library. Outputs have no name until they are whole, and vanish with the process.
 */
static void complain(int number, siginfo_t *fault, void *context)
{
    static atomic_flag is_reported = ATOMIC_FLAG_INIT;
    (void)context;
    if (fault->si_code != BUS_ADRERR) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    while (atomic_flag_test_and_set(&is_reported))
        pause();
    char line[PATH_MAX + 128];
    Error error;
    error_set(&error, STATUS_IO, "%s: changed while it was being read",
              find_mapped_file(line, sizeof line, (uintptr_t)fault->si_addr));
    error_hint(&error, "run this again once the file is complete");
    console_complain(&speaker, &error);
    _exit(EXIT_TROUBLE);
}

void bus_error_catch(const Command *command)
{
    speaker.name = command->name;
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = complain, .sa_flags = SA_SIGINFO}, NULL);
}
