/* Questions about an open dataset. */
#include <sys/stat.h>

#include "base/path.h"
#include "data/contents.h"
#include "data/labels/find.h"

size_t dataset_count(const Dataset *dataset)
{
    return (dataset->rows.count + dataset->batch - 1) / dataset->batch;
}

const char *dataset_sample_name(const Dataset *dataset, size_t index)
{
    return dataset->rows.items[index * dataset->batch].name;
}

bool dataset_is_random(const Dataset *dataset)
{
    return dataset->sources.count == 0;
}

const DataSource *dataset_pictured_source(const Dataset *dataset)
{
    for (size_t i = 0; i < dataset->sources.count; i++)
        if (dataset->sources.items[i].has_images)
            return &dataset->sources.items[i];
    return NULL;
}

bool dataset_has_images(const Dataset *dataset)
{
    return dataset_pictured_source(dataset) != NULL;
}

static bool is_file(const char *path, const struct stat *identity)
{
    struct stat file;
    return stat(path, &file) == 0 && file.st_dev == identity->st_dev &&
           file.st_ino == identity->st_ino;
}

static bool is_among(const DataFile *file, const struct stat *identity, const char *path)
{
    Arena arena = {0};
    bool is_used = is_file(file->path, identity);
    if (file->kind == FILE_TEST_SET)
        is_used = is_file(path_join(&arena, file->path, path_base(path)), identity) &&
                  path_has_extension(path, ".pb");
    if (!is_used && file->kind == FILE_IMAGE && path_has_extension(path, ".txt")) {
        const char *labels = labels_find(&arena, file->path);
        is_used = labels && is_file(labels, identity);
    }
    arena_free(&arena);
    return is_used;
}

bool dataset_uses_file(const Dataset *dataset, const char *path)
{
    struct stat identity;
    if (stat(path, &identity) != 0)
        return false;
    for (size_t i = 0; i < dataset->sources.count; i++) {
        const Listing *listing = &dataset->sources.items[i].listing;
        for (size_t k = 0; k < listing->indexes.count; k++)
            if (is_file(listing->indexes.items[k], &identity))
                return true;
        for (size_t k = 0; k < listing->files.count; k++)
            if (is_among(&listing->files.items[k], &identity, path))
                return true;
    }
    return false;
}

StringList dataset_skipped(Arena *arena, const Dataset *dataset)
{
    StringList skipped = {0};
    for (size_t i = 0; i < dataset->sources.count; i++) {
        const DataFileList *files = &dataset->sources.items[i].listing.files;
        for (size_t k = 0; k < files->count; k++)
            if (files->items[k].damage)
                VECTOR_PUSH(arena, &skipped, arena_strdup(arena, files->items[k].damage));
    }
    pthread_mutex_lock(dataset->lock);
    const char *previous = "";
    for (size_t i = 0; i < dataset->rows.count; i++) {
        const char *damage = dataset->rows.items[i].damage;
        if (damage && !same_string(damage, previous))
            VECTOR_PUSH(arena, &skipped, previous = arena_strdup(arena, damage));
    }
    pthread_mutex_unlock(dataset->lock);
    return skipped;
}

StringList dataset_notes(Arena *arena, const Dataset *dataset)
{
    StringList notes = {0};
    for (size_t i = 0; i < dataset->sources.count; i++) {
        const StringList *own = &dataset->sources.items[i].listing.notes;
        for (size_t k = 0; k < own->count; k++)
            VECTOR_PUSH(arena, &notes, own->items[k]);
    }
    return notes;
}

const char *dataset_class_name(const Dataset *dataset, size_t class_index)
{
    return class_index < dataset->class_names.count ? dataset->class_names.items[class_index]
                                                    : NULL;
}

const char *dataset_preprocessing(const Dataset *dataset)
{
    return dataset->preprocessing;
}

const char *dataset_assumptions(const Dataset *dataset)
{
    return dataset->assumptions;
}
