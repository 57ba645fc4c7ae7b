#include "io/side_names.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/path.h"
#include "base/same_file.h"
#include "io/file_kind.h"
#include "io/io.h"

enum { LOCK_PAUSE_NS = 10000000, LOCK_ATTEMPTS = 30000 /* five minutes */ };

typedef struct {
    Arena *arena;
    const Model *model;
    const char *target, *folder; /* of the output, with its links followed */
    const char *link_folder;     /* or NULL */
    StringList entries;          /* of the folder */
    Table old, others;           /* base names of side files in the folder, by who names them */
} Site;

static bool is_side_name(const char *name, const char *model_name)
{
    if (!starts_with(name, model_name))
        return false;
    const char *rest = name + strlen(model_name);
    size_t digits = rest[0] == '.' ? strspn(rest + 1, "0123456789") : 0;
    return same_string(digits > 0 ? rest + 1 + digits : rest, ".data");
}

bool path_may_become_side_file(const char *path, const char *model_path)
{
    char file[PATH_MAX], model[PATH_MAX];
    return is_side_name(path_follow(file, path), path_follow(model, model_path));
}

static void list_folder(Site *site)
{
    site->entries.count = 0;
    DIR *folder = opendir(site->folder);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        VECTOR_PUSH(site->arena, &site->entries, arena_strdup(site->arena, entry->d_name));
    closedir(folder);
}

static bool has_side_files(const Site *site)
{
    for (size_t i = 0; i < site->entries.count; i++)
        if (is_side_name(site->entries.items[i], path_base(site->target)))
            return true;
    return false;
}

/* A file system without locks, or a folder that cannot be read, goes without. */
static Status lock_folder(SideNames *names, const char *folder, Error *error)
{
    names->folder = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
        if (flock(names->folder, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            return STATUS_OK;
        nanosleep(&(struct timespec){.tv_nsec = LOCK_PAUSE_NS}, NULL);
    }
    return fail(error, STATUS_IO, "%s: another program keeps this folder locked", folder);
}

static void note_side_files(Table *users, const Site *site, const Model *model)
{
    for (size_t i = 1; i < model->files.count; i++) {
        char path[PATH_MAX], folder[PATH_MAX];
        if (!model->files.items[i]->path)
            continue;
        path_follow(path, model->files.items[i]->path);
        if (same_string(path_copy_folder(folder, path), site->folder))
            table_put(users, site->arena, arena_strdup(site->arena, path_base(path)), site);
    }
}

/* A renamed or copied model goes on naming the side file that it was written with. */
static Status find_users(Site *site, Error *error)
{
    for (size_t i = 0; i < site->entries.count; i++) {
        const char *path = path_join(site->arena, site->folder, site->entries.items[i]);
        if (!file_looks_like_model(path))
            continue;
        Model *model;
        Status status = model_read(&model, path, error);
        if (status == STATUS_NO_MEMORY)
            return status;
        char followed[PATH_MAX];
        bool is_old = same_string(path_follow(followed, path), site->target);
        if (status == STATUS_OK)
            note_side_files(is_old ? &site->old : &site->others, site, model);
        model_free(model);
    }
    if (!paths_lead_to_same_file(site->model->path, site->target))
        note_side_files(&site->others, site, site->model);
    return STATUS_OK;
}

static SideName place(const Site *site, const char *name)
{
    return (SideName){path_join(site->arena, site->folder, name),
                      site->link_folder ? path_join(site->arena, site->link_folder, name) : NULL};
}

static SideName numbered(const Site *site, size_t number)
{
    const char *model = path_base(site->target);
    return place(site, number > 0 ? arena_printf(site->arena, "%s.%zu.data", model, number)
                                  : arena_printf(site->arena, "%s.data", model));
}

static bool is_taken(const char *path)
{
    struct stat file;
    return lstat(path, &file) == 0;
}

static bool is_anothers(const Site *site, SideName name)
{
    char target[PATH_MAX];
    ssize_t length = name.link ? readlink(name.link, target, sizeof target - 1) : 0;
    target[MAX(length, 0)] = '\0';
    bool link_is_foreign = name.link && is_taken(name.link) && !same_string(target, name.path) &&
                           !paths_lead_to_same_file(name.link, name.path);
    return link_is_foreign || table_get(&site->others, path_base(name.path));
}

static bool is_own(const Site *site, SideName name)
{
    struct stat file;
    return table_get(&site->old, path_base(name.path)) && !is_anothers(site, name) &&
           (lstat(name.path, &file) != 0 || S_ISREG(file.st_mode));
}

static bool is_free(const Site *site, SideName name)
{
    return !table_get(&site->old, path_base(name.path)) && !is_anothers(site, name) &&
           !is_taken(name.path);
}

static void pick(SideNames *names, const Site *site)
{
    for (size_t number = 0; !names->interim.path && !site->arena->failed; number++) {
        SideName name = numbered(site, number);
        if (is_free(site, name) && !names->final.path) {
            names->final = name;
            return;
        }
        if (is_free(site, name))
            names->interim = name;
        else if (is_own(site, name) && !names->final.path)
            names->final = name;
    }
}

/* A side file under a name that the user chose stays. */
static void list_stale(SideNames *names, const Site *site)
{
    for (size_t i = 0; i < site->entries.count; i++) {
        if (!is_side_name(site->entries.items[i], path_base(site->target)))
            continue;
        SideName name = place(site, site->entries.items[i]);
        if (is_own(site, name) && !(names->final.path && same_string(name.path, names->final.path)))
            VECTOR_PUSH(site->arena, &names->stale, name);
    }
}

Status side_names_choose(SideNames *names, Arena *arena, const Model *model, const char *path,
                         bool needs_side_file, Error *error)
{
    *names = (SideNames){.folder = -1};
    char target[PATH_MAX];
    Site site = {.arena = arena, .model = model, .target = path_follow(target, path)};
    site.folder = path_folder(arena, target);
    if (!paths_lead_to_same_file(path_folder(arena, path), site.folder))
        site.link_folder = path_folder(arena, path);
    list_folder(&site);
    if (!needs_side_file && !has_side_files(&site))
        return arena_status(arena, error);

    TRY(lock_folder(names, site.folder, error));
    list_folder(&site);
    TRY(find_users(&site, error));
    if (needs_side_file)
        pick(names, &site);
    list_stale(names, &site);
    return arena_status(arena, error);
}

void side_names_release(SideNames *names)
{
    if (names->folder >= 0)
        close(names->folder);
    names->folder = -1;
}
