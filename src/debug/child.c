#include "debug/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

enum { STREAMS = 2, TICK_MS = 50, CLOSING_TICK_MS = 2, EXIT_NOT_STARTED = 126 };

static const int interrupts[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};

typedef struct {
    pid_t id;
    struct pollfd readers[STREAMS];
    int writers[STREAMS];
    char *tails[STREAMS];
    const char *awaited;
} Child;

/* One that is ignored, as under nohup, must not be held: it would then seem to be waiting. */
static sigset_t interrupt_set(void)
{
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction action;
        if (sigaction(interrupts[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, interrupts[i]);
    }
    return set;
}

sigset_t interrupts_hold(void)
{
    sigset_t set = interrupt_set(), former;
    pthread_sigmask(SIG_BLOCK, &set, &former);
    return former;
}

void interrupts_release(const sigset_t *former)
{
    pthread_sigmask(SIG_SETMASK, former, NULL);
}

bool interrupt_is_waiting(void)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        if (sigismember(&pending, interrupts[i]))
            return true;
    return false;
}

void *shared_memory_new(size_t size)
{
    void *block = mmap(NULL, MAX(size, 1), PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return block == MAP_FAILED ? NULL : block;
}

void shared_memory_free(void *block, size_t size)
{
    if (block)
        munmap(block, MAX(size, 1));
}

static _Noreturn void be_child(const Child *child, pid_t parent, const ChildJob *job)
{
    sigset_t set = interrupt_set();
    int nothing = open("/dev/null", O_RDONLY);
    /* A group of its own lets the parent end its descendants too. */
    if (setpgid(0, 0) != 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent ||
        dup2(child->writers[0], STDOUT_FILENO) < 0 || dup2(child->writers[1], STDERR_FILENO) < 0 ||
        dup2(nothing, STDIN_FILENO) < 0)
        _exit(EXIT_NOT_STARTED);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    job->work(job->user);
    _exit(0);
}

static void close_once(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static Status start(Child *child, const ChildJob *job, Error *error)
{
    for (size_t i = 0; i < STREAMS; i++) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0)
            return fail_errno(error, "cannot start a process");
        child->readers[i] = (struct pollfd){.fd = ends[0], .events = POLLIN};
        child->writers[i] = ends[1];
    }
    /* If whoever started us ignores it, the system would discard the child's status. */
    signal(SIGCHLD, SIG_DFL);
    pid_t parent = getpid();
    child->id = fork();
    if (child->id < 0)
        return fail_errno(error, "cannot start a process");
    if (child->id == 0)
        be_child(child, parent, job);
    setpgid(child->id, child->id);
    for (size_t i = 0; i < STREAMS; i++)
        close_once(&child->writers[i]);
    return STATUS_OK;
}

static void append_to_tail(char *tail, const char *awaited, const char *bytes, size_t size)
{
    const char *found = awaited ? strstr(tail, awaited) : NULL;
    if (found && (strchr(found, '\n') || strlen(found) > CHILD_TAIL_SIZE / 4))
        return;
    size_t length = strlen(tail), kept = MIN(length, CHILD_TAIL_SIZE - 1 - size);
    memmove(tail, tail + length - kept, kept);
    for (size_t i = 0; i < size; i++)
        tail[kept + i] = (char)(bytes[i] ? bytes[i] : ' ');
    tail[kept + size] = '\0';
}

/* Whether there was anything to read within that time. */
static bool read_streams(Child *child, int milliseconds)
{
    if (poll(child->readers, STREAMS, milliseconds) <= 0)
        return false;
    for (size_t i = 0; i < STREAMS; i++) {
        if (!child->readers[i].revents)
            continue;
        char bytes[CHILD_TAIL_SIZE / 2];
        ssize_t size = read(child->readers[i].fd, bytes, sizeof bytes);
        if (size > 0)
            append_to_tail(child->tails[i], child->awaited, bytes, (size_t)size);
        else if (size == 0 || errno != EINTR)
            close_once(&child->readers[i].fd);
    }
    return true;
}

/* Leaves it unreaped, so that its number cannot pass to another process before the group ends. */
static bool has_ended(const Child *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

static bool ends_in_time(Child *child, const ChildJob *job)
{
    double deadline = clock_seconds() + job->seconds;
    while (!has_ended(child)) {
        if (job->has_advanced && job->has_advanced(job->user))
            deadline = clock_seconds() + job->seconds;
        if (interrupt_is_waiting() || clock_seconds() > deadline)
            return false;
        bool is_closing = child->readers[0].fd < 0 && child->readers[1].fd < 0;
        read_streams(child, is_closing ? CLOSING_TICK_MS : TICK_MS);
    }
    return true;
}

static Status finish(ChildResult *result, Child *child, const ChildJob *job, Error *error)
{
    bool is_in_time = ends_in_time(child, job);
    kill(-child->id, SIGKILL);
    kill(child->id, SIGKILL);
    int status;
    while (waitpid(child->id, &status, 0) < 0)
        if (errno != EINTR)
            return fail_errno(error, "cannot wait for a process");
    double deadline = clock_seconds() + 1;
    while (read_streams(child, 0) && clock_seconds() < deadline)
        continue;
    if (interrupt_is_waiting())
        return fail(error, STATUS_IO, "interrupted");
    result->ending = !is_in_time           ? CHILD_TIMED_OUT
                     : WIFSIGNALED(status) ? CHILD_SIGNALLED
                                           : CHILD_EXITED;
    result->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    return STATUS_OK;
}

Status child_run(ChildResult *result, const ChildJob *job, Error *error)
{
    result->out[0] = result->err[0] = '\0';
    Child child = {.readers = {{.fd = -1}, {.fd = -1}},
                   .writers = {-1, -1},
                   .tails = {result->out, result->err},
                   .awaited = job->awaited};
    sigset_t former = interrupts_hold();
    Status status = start(&child, job, error);
    if (status == STATUS_OK)
        status = finish(result, &child, job, error);
    for (size_t i = 0; i < STREAMS; i++) {
        close_once(&child.readers[i].fd);
        close_once(&child.writers[i]);
    }
    interrupts_release(&former);
    return status;
}

void text_append_ending(Text *text, const ChildResult *result, double seconds)
{
    if (result->ending == CHILD_TIMED_OUT)
        text_printf(text, "did not finish in %g s", seconds);
    else if (result->ending == CHILD_SIGNALLED)
        text_printf(text, "was ended by signal %d (%s)", result->code, strsignal(result->code));
    else
        text_printf(text, "exited with %d", result->code);
}
