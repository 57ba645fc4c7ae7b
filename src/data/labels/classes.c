#include "data/labels/classes.h"

#include <ctype.h>

#include "base/table.h"

/* "Traffic_light" is "traffic light". A missing name gives "". */
static const char *plain_name(Arena *arena, const StringList *names, size_t index)
{
    const char *name = index < names->count && names->items[index] ? names->items[index] : "";
    char *plain = arena_alloc(arena, strlen(name) + 1, 1);
    for (char *out = plain; plain && *name; name++)
        if (!strchr(" _-", *name))
            *out++ = (char)tolower((uint8_t)*name);
    return plain ? plain : "";
}

/* Ultralytics makes up "class_0" or "0" for a class without a name, and "item" for a single one. */
static bool are_made_up(Arena *arena, const StringList *names)
{
    for (size_t i = 0; i < names->count; i++) {
        const char *name = plain_name(arena, names, i);
        if (names->count == 1 && same_string(name, "item"))
            return true;
        if (!same_string(name + (starts_with(name, "class") ? strlen("class") : 0),
                         arena_printf(arena, "%zu", i)))
            return false;
    }
    return true;
}

static int32_t *match_names(Arena *arena, const StringList *names, const StringList *model_names)
{
    Table places = {0};
    for (size_t i = model_names->count; i-- > 0;)
        table_put(&places, arena, plain_name(arena, model_names, i), &model_names->items[i]);
    int32_t *matches = ARENA_ARRAY(arena, int32_t, names->count);
    for (size_t i = 0; matches && i < names->count; i++) {
        const char *name = plain_name(arena, names, i);
        const char *const *place = name[0] ? table_get(&places, name) : NULL;
        matches[i] = !place ? -1
                     : same_string(name, plain_name(arena, model_names, i))
                         ? (int32_t)i
                         : (int32_t)(place - model_names->items);
    }
    return matches;
}

size_t classes_count_shared(Arena *arena, const StringList *names, const StringList *model_names)
{
    const int32_t *matches = match_names(arena, names, model_names);
    size_t count = 0;
    for (size_t i = 0; matches && i < names->count; i++)
        count += matches[i] >= 0;
    return count;
}

/* Digits in their order look made up, but are real if the other side has them in another. */
static bool have_real_names(Arena *arena, const StringList *names, const StringList *model_names)
{
    bool is_made_up = are_made_up(arena, names);
    if (is_made_up == are_made_up(arena, model_names))
        return !is_made_up;
    return names->count > 0 && classes_count_shared(arena, names, model_names) == names->count;
}

static const char *name_at(const StringList *names, size_t index)
{
    return names->items[index] ? names->items[index] : "";
}

static void map_by_name(ClassMap *map, Arena *arena, const StringList *model_names)
{
    const StringList *names = &map->yaml->names;
    map->by_name = match_names(arena, names, model_names);
    size_t unmatched = 0, last = 0;
    for (size_t i = 0; map->by_name && i < names->count; i++) {
        if (map->by_name[i] < 0) {
            unmatched++;
            last = i;
        } else if ((size_t)map->by_name[i] != i) {
            map->note = arena_printf(arena,
                                     "%s numbers its classes otherwise than the model, so they are "
                                     "matched by name: '%s' is %zu there, and %d in the model",
                                     map->yaml->file, names->items[i], i, map->by_name[i]);
            return;
        }
    }
    /* Darknet's list of COCO's classes differs from Ultralytics' in a few words, such as "sofa". */
    if (unmatched > 0 && names->count == model_names->count && unmatched * 10 <= names->count) {
        map->by_name = NULL;
        map->note = arena_printf(arena,
                                 "%s has other names for %zu of the model's classes, which are "
                                 "matched by number: '%s' is taken for '%s'",
                                 map->yaml->file, unmatched, name_at(names, last),
                                 name_at(model_names, last));
    }
}

Status class_map_make(ClassMap *map, Arena *arena, const DataYaml *yaml,
                      const StringList *model_names, size_t model_classes, Error *error)
{
    *map = (ClassMap){yaml, .model_classes = model_classes ? model_classes : model_names->count};
    if (!yaml)
        return STATUS_OK;
    if (have_real_names(arena, &yaml->names, model_names))
        map_by_name(map, arena, model_names);
    else if (yaml->classes > 0 && map->model_classes > 0 && yaml->classes != map->model_classes &&
             !arena->failed)
        return fail(error, STATUS_INVALID,
                    "%s has %zu class%s and the model %zu, and there are no names to match them by",
                    yaml->file, yaml->classes, yaml->classes == 1 ? "" : "es", map->model_classes);
    return arena_status(arena, error);
}

Status class_map_apply(int32_t *class_index, const ClassMap *map, Error *error)
{
    const DataYaml *yaml = map->yaml;
    size_t index = (size_t)*class_index;
    if (yaml && yaml->classes > 0 && index >= yaml->classes)
        return fail(error, STATUS_INVALID, "class %zu, but those of %s are 0 to %zu", index,
                    yaml->file, yaml->classes - 1);
    if (yaml && map->by_name) {
        *class_index = map->by_name[index];
        if (*class_index < 0 && !yaml->names.items[index])
            return fail(error, STATUS_INVALID, "class %zu has no name in %s", index, yaml->file);
        if (*class_index < 0)
            return fail(error, STATUS_INVALID,
                        "class %zu is '%s' in %s, but the model has no class of that name", index,
                        name_at(&yaml->names, index), yaml->file);
    } else if (map->model_classes > 0 && index >= map->model_classes) {
        return fail(error, STATUS_INVALID, "class %zu, but the model's classes are 0 to %zu", index,
                    map->model_classes - 1);
    }
    return STATUS_OK;
}
