#include "tools/cli/outputs.h"

#include <errno.h>
#include <unistd.h>

#include "base/path.h"
#include "base/same_file.h"
#include "io/io.h"
#include "tools/cli/console.h"

static bool is_device(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISCHR(file.st_mode);
}

static Status require_apart(const char *path, const char *model, Error *error)
{
    if (path_may_become_side_file(path, model))
        return fail(error, STATUS_INVALID, "%s: that name is kept for the weights of %s", path,
                    model);
    return STATUS_OK;
}

Status outputs_add(Outputs *outputs, const char *path, FileKind kind, Error *error)
{
    if (!path)
        return STATUS_OK;
    Arena *arena = &outputs->command->arena;
    char followed[PATH_MAX];
    if (table_get(&outputs->taken, path_follow(followed, path)) && !is_device(path))
        return fail(error, STATUS_INVALID, "%s: named as two outputs", path);
    for (size_t i = 0; i < outputs->models.count; i++)
        TRY(require_apart(path, outputs->models.items[i], error));
    for (size_t i = 0; kind == FILE_MODEL && i < outputs->paths.count; i++)
        TRY(require_apart(outputs->paths.items[i], path, error));
    TRY(file_require_replaceable(path, kind, error));
    TRY(output_probe(path, error));

    table_put(&outputs->taken, arena, arena_strdup(arena, followed), path);
    VECTOR_PUSH(arena, &outputs->paths, path);
    if (kind == FILE_MODEL)
        VECTOR_PUSH(arena, &outputs->models, path);
    return arena_status(arena, error);
}

static void withhold_as_in(const Model *model)
{
    for (size_t i = 0; i < model->files.count; i++) {
        const Mapping *file = model->files.items[i];
        if (file->path && file->bytes.size > 0)
            umask(umask(0777) | access_withheld(file->access, getegid()));
    }
}

Status outputs_make_folder(const char *path, const Model *model, Error *error)
{
    withhold_as_in(model);
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        return fail_errno(error, "cannot make the folder %s", path);
    return path_is_folder(path) ? STATUS_OK
                                : fail(error, STATUS_INVALID, "%s: is not a folder", path);
}

Status outputs_refuse_input(const char *path, Error *error)
{
    return fail(error, STATUS_INVALID, "%s: is an input, which no output may replace", path);
}

static Status spare(const Outputs *outputs, const char *input, const char *except, Error *error)
{
    for (size_t i = 0; i < outputs->paths.count; i++) {
        const char *path = outputs->paths.items[i];
        if (!(except && same_string(path, except)) && paths_lead_to_same_file(path, input))
            return outputs_refuse_input(path, error);
    }
    return STATUS_OK;
}

Status outputs_spare_file(const Outputs *outputs, const char *path, Error *error)
{
    return spare(outputs, path, NULL, error);
}

Status outputs_spare_model(const Outputs *outputs, const Model *model, const char *in_place,
                           Error *error)
{
    for (size_t i = 0; i < model->files.count; i++) {
        const Mapping *file = model->files.items[i];
        if (file->path)
            TRY(spare(outputs, file->path, i == 0 ? in_place : NULL, error));
    }
    withhold_as_in(model);
    return STATUS_OK;
}

Status outputs_write_model(const Outputs *outputs, const Model *model, const char *path,
                           Error *error)
{
    char side_file[PATH_MAX], target[PATH_MAX];
    TRY(model_write_files(side_file, model, path, error));
    const char *usual =
        arena_printf(&outputs->command->arena, "%s.data", path_base(path_follow(target, path)));
    if (*side_file && !same_string(path_base(side_file), usual))
        console_warn(outputs->command,
                     "the weights are in %s, since %s could not safely be replaced",
                     path_base(side_file), usual);
    return STATUS_OK;
}
