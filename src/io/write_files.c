/*
 * A model and its side file change as one. No rename moves two files, so each step keeps a whole
 * pair under the model's name:
 *
 *   1. The new weights appear under a free name, and a graph that names them replaces the old one.
 *   2. The old side file is now unused, and the new weights take its name as well.
 *   3. A graph with that name replaces the first, and the free name is given back.
 *
 * Where the final name is free from the start, the first step is all.
 */
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "io/file_kind.h"
#include "io/io.h"
#include "io/side_names.h"
#include "io/store.h"

typedef struct {
    Store store;
    SideNames names;
    Output *graph, *weights, *final_graph;
} Writing;

static Status open_graph(Output **graph, const Model *model, const char *path, Error *error)
{
    TRY(output_open(graph, path, error));
    for (size_t i = 0; i < model->files.count; i++)
        if (model->files.items[i]->bytes.size > 0 && model->files.items[i]->path)
            output_restrict(*graph, model->files.items[i]->access);
    return STATUS_OK;
}

static SideName first_name(const SideNames *names)
{
    return names->interim.path ? names->interim : names->final;
}

/* Nothing has a name yet, so a full disk leaves all as it was. */
static Status fill(Writing *writing, const char *path, Error *error)
{
    Store *store = &writing->store;
    const SideNames *names = &writing->names;
    TRY(open_graph(&writing->graph, store->model, path, error));
    if (!names->final.path)
        return store_write_graph(store, writing->graph, NULL, error);

    const char *first = first_name(names).path;
    TRY(output_open(&writing->weights, first, error));
    output_copy_access(writing->weights, writing->graph);
    struct stat old;
    if (stat(names->final.path, &old) == 0)
        output_restrict(writing->weights, (Access){old.st_mode, old.st_gid});
    store_write_weights(store, writing->weights);
    TRY(store_write_graph(store, writing->graph, path_base(first), error));
    if (!names->interim.path)
        return STATUS_OK;
    TRY(open_graph(&writing->final_graph, store->model, path, error));
    return store_write_graph(store, writing->final_graph, path_base(names->final.path), error);
}

static bool add_link(SideName name)
{
    return !name.link || symlink(name.path, name.link) == 0 || errno == EEXIST;
}

static void remove_name(SideName name)
{
    if (name.link)
        unlink(name.link);
    unlink(name.path);
}

/* Keeps the steps in order when the power fails. */
static void sync_folder(const SideNames *names)
{
    if (names->folder >= 0)
        fsync(names->folder);
}

static Status commit(const Writing *writing, Output *output, Error *error)
{
    TRY(output_commit(&output, 1, error));
    sync_folder(&writing->names);
    return STATUS_OK;
}

static Status place_pair(const Writing *writing, Error *error)
{
    SideName first = first_name(&writing->names);
    TRY(commit(writing, writing->weights, error));
    Status status = add_link(first) ? commit(writing, writing->graph, error)
                                    : fail_errno(error, "cannot write %s", first.link);
    if (status != STATUS_OK)
        remove_name(first);
    return status;
}

/* The pair is whole already. Without hard links, it keeps the name that it has. */
static void take_final_name(Writing *writing)
{
    SideNames *names = &writing->names;
    Error ignored;
    bool is_renamed =
        output_add_name(writing->weights, names->final.path) && add_link(names->final);
    sync_folder(names);
    is_renamed = is_renamed && commit(writing, writing->final_graph, &ignored) == STATUS_OK;
    remove_name(is_renamed ? names->interim : names->final);
    if (!is_renamed)
        names->final = names->interim;
}

static Status write_files(Writing *writing, const char *path, Error *error)
{
    Store *store = &writing->store;
    const Model *model = store->model;
    if (model_uses_file(model, path) && !mapping_is_file(model->files.items[0], path))
        return fail(error, STATUS_INVALID, "%s holds the weights of %s; choose another output",
                    path, model->path);
    TRY(file_require_replaceable(path, FILE_MODEL, error));
    TRY(store_prepare(store, error));
    /* A pipe or a device has no folder for a side file. */
    struct stat old;
    if (stat(path, &old) != 0 || S_ISREG(old.st_mode))
        TRY(side_names_choose(&writing->names, &store->writer.arena, model, path,
                              store->large.count > 0, error));
    TRY(fill(writing, path, error));
    TRY(model_require_unchanged(model, error));

    Output *outputs[] = {writing->graph, writing->weights, writing->final_graph};
    for (size_t i = 0; i < COUNT_OF(outputs) && outputs[i]; i++)
        TRY(output_sync(outputs[i], error));
    TRY(writing->weights ? place_pair(writing, error) : commit(writing, writing->graph, error));
    if (writing->final_graph)
        take_final_name(writing);
    for (size_t i = 0; i < writing->names.stale.count; i++)
        remove_name(writing->names.stale.items[i]);
    return STATUS_OK;
}

Status model_write_files(char side_file[PATH_MAX], const Model *model, const char *path,
                         Error *error)
{
    Writing writing = {.store.model = model, .names.folder = -1};
    Status status = write_files(&writing, path, error);
    const char *name = status == STATUS_OK ? writing.names.final.path : NULL;
    snprintf(side_file, PATH_MAX, "%s", name ? name : "");
    side_names_release(&writing.names);
    output_free(writing.final_graph);
    output_free(writing.weights);
    output_free(writing.graph);
    arena_free(&writing.store.writer.arena);
    return status;
}

Status model_write(const Model *model, const char *path, Error *error)
{
    char side_file[PATH_MAX];
    return model_write_files(side_file, model, path, error);
}
