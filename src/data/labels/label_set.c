#include "data/labels/label_set.h"

#include "base/path.h"
#include "data/contents.h"
#include "data/labels/classes.h"
#include "data/labels/columns.h"
#include "data/labels/find.h"

typedef struct {
    const char *image, *labels;
} LabelFile;

/* The files that one data.yaml describes, or that none does. */
typedef struct {
    const DataYaml *yaml;
    VECTOR(LabelFile) files;
    ColumnSurvey survey;
    LabelColumns columns;
    ClassMap classes;
} Group;

typedef struct {
    LabelSet *set;
    Arena *arena;
    const Dataset *dataset;
    LabelUse use;
    VECTOR(Group) groups;
    size_t unlabelled;
} Reader;

static Group *group_for(Reader *reader, const DataYaml *yaml)
{
    for (size_t i = 0; i < reader->groups.count; i++) {
        const DataYaml *own = reader->groups.items[i].yaml;
        if (own && yaml ? same_string(own->file, yaml->file) : own == yaml)
            return &reader->groups.items[i];
    }
    VECTOR_PUSH(reader->arena, &reader->groups, (Group){.yaml = yaml});
    return reader->arena->failed ? NULL : &reader->groups.items[reader->groups.count - 1];
}

static Status find_files(Reader *reader, const DataSource *source, Error *error)
{
    Arena *arena = reader->arena;
    const char *searched = ""; /* the folder that `nearby` was sought for */
    const DataYaml *nearby = NULL;
    for (size_t i = 0; i < reader->dataset->rows.count; i++) {
        const DataFile *image = row_item(&reader->dataset->rows.items[i], source)->file;
        const char *labels = labels_find(arena, image->path);
        reader->unlabelled += !labels;
        if (!labels)
            continue;
        const char *folder = path_folder(arena, image->path);
        if (!image->yaml && !same_string(folder, searched)) {
            nearby = data_yaml_find(arena, image->path);
            if (!nearby)
                nearby = name_list_find(arena, labels, &reader->dataset->exported.names);
            searched = folder;
        }
        Group *group = group_for(reader, image->yaml ? image->yaml : nearby);
        if (group)
            VECTOR_PUSH(arena, &group->files, (LabelFile){image->path, labels});
    }
    return arena_status(arena, error);
}

typedef Status LinesJob(Reader *reader, Group *group, const LabelFile *file,
                        const LabelLines *lines, Arena *scratch, Error *error);

static Status for_each_file(Reader *reader, Group *group, LinesJob *job, Error *error)
{
    for (size_t i = 0; i < group->files.count; i++) {
        const LabelFile *file = &group->files.items[i];
        Mapping mapping;
        TRY(mapping_open(&mapping, file->labels, error));
        Arena scratch = {0};
        LabelLines lines;
        Status status = label_lines_parse(&lines, &scratch, mapping.bytes, error);
        if (status == STATUS_OK)
            status = job(reader, group, file, &lines, &scratch, error);
        arena_free(&scratch);
        mapping_close(&mapping);
        if (status != STATUS_OK)
            return error_prefix(error, "%s", file->labels);
    }
    return STATUS_OK;
}

static Status survey_file(Reader *reader, Group *group, const LabelFile *file,
                          const LabelLines *lines, Arena *scratch, Error *error)
{
    (void)reader, (void)file;
    for (size_t i = 0; i < lines->count; i++)
        if (columns_observe(&group->survey, scratch, &lines->items[i], error) != STATUS_OK)
            return error_prefix(error, "line %zu", lines->items[i].number);
    return STATUS_OK;
}

/* No model can find one object twice, so Ultralytics drops a repeated label. */
static bool is_repeat(Table *seen, Arena *scratch, const LabelLine *line)
{
    size_t size = (line->count + 1) * sizeof(float);
    float *key = arena_alloc(scratch, size, 1);
    if (!key)
        return true;
    key[0] = (float)line->class_index;
    memcpy(key + 1, line->values, line->count * sizeof(float));
    bool is_seen = table_get_bytes(seen, key, size) != NULL;
    table_put_bytes(seen, scratch, key, size, key);
    return is_seen;
}

static Status keep_file(Reader *reader, Group *group, const LabelFile *file,
                        const LabelLines *lines, Arena *scratch, Error *error)
{
    Arena *arena = reader->arena;
    LabelList labels = {0};
    Table seen = {0};
    for (size_t i = 0; i < lines->count; i++) {
        LabelLine line = lines->items[i];
        /* The file may have changed since the survey. */
        if (columns_observe(&group->survey, scratch, &line, error) != STATUS_OK ||
            class_map_apply(&line.class_index, &group->classes, error) != STATUS_OK)
            return error_prefix(error, "line %zu", line.number);
        line = columns_trim(group->columns, line);
        if (!is_repeat(&seen, scratch, &line))
            VECTOR_PUSH(arena, &labels, label_make(arena, &line, reader->use.is_oriented));
    }
    reader->set->objects += labels.count;
    table_put(&reader->set->by_image, arena, file->image,
              arena_copy(arena, &labels, 1, sizeof labels));
    TRY(arena_status(scratch, error));
    return arena_status(arena, error);
}

static Status read_group(Reader *reader, Group *group, Error *error)
{
    Arena *arena = reader->arena;
    const DataYaml *yaml = group->yaml;
    const UltralyticsMetadata *model = &reader->dataset->exported;
    const char *folder = path_folder(arena, group->files.items[0].labels);
    group->survey =
        (ColumnSurvey){.keypoint_columns = yaml && yaml->keypoint_columns ? yaml->keypoint_columns
                                                                          : model->keypoint_columns,
                       .is_described = yaml && !yaml->is_name_list,
                       .wants_keypoints = reader->use.has_keypoints,
                       .wants_outlines = reader->use.is_oriented};
    TRY(for_each_file(reader, group, survey_file, error));
    if (columns_choose(&group->columns, &group->survey, error) != STATUS_OK)
        return error_prefix(error, "%s", folder);
    TRY(class_map_make(&group->classes, arena, yaml, &model->names, reader->use.classes, error));
    if (group->classes.note)
        VECTOR_PUSH(arena, &reader->set->notes, group->classes.note);
    if (group->columns == COLUMNS_SCORED_BOX || group->columns == COLUMNS_SCORED_OUTLINE)
        VECTOR_PUSH(arena, &reader->set->notes,
                    arena_printf(arena,
                                 "%s: the labels end with a confidence or a track, as a model's "
                                 "predictions do; each counts as a true object",
                                 folder));
    return for_each_file(reader, group, keep_file, error);
}

static Status read_all(Reader *reader, const DataSource *source, Error *error)
{
    TRY(find_files(reader, source, error));
    for (size_t i = 0; i < reader->groups.count; i++)
        TRY(read_group(reader, &reader->groups.items[i], error));
    if (reader->groups.count == 0)
        return STATUS_OK;
    if (reader->set->objects == 0)
        return fail(error, STATUS_INVALID, "the label files, such as %s, are all empty",
                    reader->groups.items[0].files.items[0].labels);
    /* A few images of the background are usual. */
    size_t images = reader->dataset->rows.count;
    if (reader->unlabelled * 10 > images)
        VECTOR_PUSH(
            reader->arena, &reader->set->notes,
            arena_printf(
                reader->arena,
                "no label file was found for %zu of %zu images, which count as showing no object",
                reader->unlabelled, images));
    return STATUS_OK;
}

Status label_set_read(LabelSet *set, Arena *arena, const Dataset *dataset, LabelUse use,
                      Error *error)
{
    *set = (LabelSet){0};
    const DataSource *source = dataset_pictured_source(dataset);
    Reader reader = {set, arena, dataset, .use = use};
    Status status = source ? read_all(&reader, source, error) : STATUS_OK;
    if (status == STATUS_NO_MEMORY)
        return status;
    if (status != STATUS_OK)
        *set = (LabelSet){.obstacle = arena_strdup(arena, error->message)};
    return arena_status(arena, error);
}

LabelList label_set_find(const LabelSet *set, const Picture *picture)
{
    const LabelList *labels = table_get(&set->by_image, picture->path);
    return labels ? *labels : (LabelList){0};
}
