#include "base/memory_room.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* Each thread reserves a stack and a heap of its own, whether or not it fills them. */
enum { KIBIBYTE = 1024, THREAD_ADDRESSES = 80 << 20, MOST_THREADS = 1 << 20 };

static FILE *open_under(const char *folder, const char *name)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return fopen(path, "re");
}

/* The number after `label` at the start of a line; `otherwise` if there is none, as for "max". */
static double read_number(const char *folder, const char *name, const char *label, double otherwise)
{
    FILE *file = open_under(folder, name);
    if (!file)
        return otherwise;
    char line[PATH_MAX], *end;
    while (fgets(line, sizeof line, file)) {
        if (!starts_with(line, label))
            continue;
        double number = strtod(line + strlen(label), &end);
        otherwise = end > line + strlen(label) ? number : otherwise;
        break;
    }
    fclose(file);
    return otherwise;
}

/* The least limit of a control group and those above it. Their cached files can give way. */
static double group_room(const char *root, const char *group, bool is_unified)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s%s/", root, is_unified ? "" : "/memory",
             group);
    double room = INFINITY;
    for (char *slash; (slash = strrchr(folder + strlen(root), '/'));) {
        *slash = '\0';
        double limit =
            read_number(folder, is_unified ? "memory.max" : "memory.limit_in_bytes", "", INFINITY);
        room = fmin(room, limit - read_number(folder, "memory.stat",
                                              is_unified ? "anon " : "total_rss ", 0));
    }
    return room;
}

/* Each line is "ID:CONTROLLERS:GROUP"; the unified hierarchy names no controller. */
static double groups_room(const char *root)
{
    double room = INFINITY;
    FILE *file = open_under(root, "proc/self/cgroup");
    char line[PATH_MAX];
    while (file && fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        const char *rest = line + strcspn(line, ":");
        if (starts_with(rest, "::") || starts_with(rest, ":memory:"))
            room = fmin(room, group_room(root, strchr(rest + 1, ':') + 1, rest[1] == ':'));
    }
    if (file)
        fclose(file);
    return room;
}

MemoryRoom memory_room(const char *root)
{
    double available = read_number(root, "proc/meminfo", "MemAvailable:", INFINITY) * KIBIBYTE;
    MemoryRoom room = {fmin(available, groups_room(root)), INFINITY};
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        room.addresses =
            (double)limit.rlim_cur - read_number(root, "proc/self/status", "VmSize:", 0) * KIBIBYTE;
    return room;
}

size_t memory_room_threads(MemoryRoom room, double bytes)
{
    double threads =
        MIN(room.resident / MAX(bytes, 1), room.addresses / (bytes + THREAD_ADDRESSES));
    return (size_t)MAX(MIN(threads, MOST_THREADS), 1);
}
