/* Questions about an open dataset. */
#include <sys/stat.h>

#include "base/path.h"
#include "base/table.h"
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

typedef struct {
    uint64_t device, inode;
} Identity;

/* Those of some paths that exist. There may be as many as samples, so each is looked at once. */
typedef struct {
    Table by_identity;
    StringList tensor_files;
    bool has_text;
} Suspects;

static bool identify(Identity *identity, const char *path)
{
    struct stat file;
    if (!identity || !path || stat(path, &file) != 0)
        return false;
    *identity = (Identity){file.st_dev, file.st_ino};
    return true;
}

static const char *suspect_at(const Suspects *suspects, const char *path)
{
    Identity identity;
    return identify(&identity, path)
               ? table_get_bytes(&suspects->by_identity, &identity, sizeof identity)
               : NULL;
}

static const char *suspect_among(const Suspects *suspects, Arena *arena, const DataFile *file)
{
    const char *found = suspect_at(suspects, file->path);
    for (size_t i = 0; !found && file->kind == FILE_TEST_SET && i < suspects->tensor_files.count;
         i++)
        found = suspect_at(suspects, path_join(arena, file->path, suspects->tensor_files.items[i]));
    if (!found && file->kind == FILE_IMAGE && suspects->has_text)
        found = suspect_at(suspects, labels_find(arena, file->path));
    return found;
}

const char *dataset_find_own_file(Arena *arena, const Dataset *dataset, const StringList *paths)
{
    Suspects suspects = {0};
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        Identity *identity = ARENA_NEW(arena, Identity);
        if (!identify(identity, path))
            continue;
        table_put_bytes(&suspects.by_identity, arena, identity, sizeof *identity, path);
        suspects.has_text |= path_has_extension(path, ".txt");
        if (path_has_extension(path, ".pb"))
            VECTOR_PUSH(arena, &suspects.tensor_files, path_base(path));
    }
    const char *found = NULL;
    for (size_t i = 0; suspects.by_identity.count > 0 && i < dataset->sources.count; i++) {
        const Listing *listing = &dataset->sources.items[i].listing;
        for (size_t k = 0; !found && k < listing->indexes.count; k++)
            found = suspect_at(&suspects, listing->indexes.items[k]);
        for (size_t k = 0; !found && k < listing->files.count; k++)
            found = suspect_among(&suspects, arena, &listing->files.items[k]);
    }
    return found;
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
