#include "data/listing/data_yaml.h"

#include "base/mapping.h"
#include "data/listing/lines.h"
#include "data/yaml_tree.h"

const char *split_name(Split split)
{
    static const char *const names[] = {"auto", "train", "val", "test"};
    return names[split];
}

static void read_keys(DataYaml *yaml, Arena *arena, yaml_document_t *document)
{
    static const char *const other_names_of_val[] = {"validation", "valid"};
    yaml->root = yaml_tree_copy(arena, yaml_tree_find(document, "path"));
    for (Split split = SPLIT_TRAIN; split <= SPLIT_TEST; split++)
        yaml_tree_strings(&yaml->splits[split], arena, document,
                          yaml_tree_find(document, split_name(split)));
    StringList *val = &yaml->splits[SPLIT_VAL];
    for (size_t i = 0; val->count == 0 && i < COUNT_OF(other_names_of_val); i++)
        yaml_tree_strings(val, arena, document, yaml_tree_find(document, other_names_of_val[i]));
    yaml_tree_names(&yaml->names, arena, document, yaml_tree_find(document, "names"));
    yaml->classes = yaml->names.count > 0
                        ? yaml->names.count
                        : yaml_tree_product(document, yaml_tree_find(document, "nc"));
    yaml->keypoint_columns = yaml_tree_product(document, yaml_tree_find(document, "kpt_shape"));
}

Status data_yaml_parse(DataYaml *yaml, Arena *arena, Bytes file, Error *error)
{
    *yaml = (DataYaml){0};
    const char *text;
    TRY(text_decode(&text, arena, file, error));
    yaml_document_t document;
    TRY(yaml_tree_load(&document, text, error));
    read_keys(yaml, arena, &document);
    yaml_document_delete(&document);
    return arena_status(arena, error);
}

static Status parse_names(DataYaml *yaml, Arena *arena, Bytes file, Error *error)
{
    *yaml = (DataYaml){.is_name_list = true};
    const char *cursor;
    TRY(text_decode(&cursor, arena, file, error));
    for (const char *line; (line = next_line(arena, &cursor));)
        if (line[0])
            VECTOR_PUSH(arena, &yaml->names, line);
    yaml->classes = yaml->names.count;
    return arena_status(arena, error);
}

typedef Status Parser(DataYaml *yaml, Arena *arena, Bytes file, Error *error);

static Status read_with(Parser *parse, const DataYaml **yaml, Arena *arena, const char *path,
                        Error *error)
{
    DataYaml *read = ARENA_NEW(arena, DataYaml);
    if (!read)
        return fail_memory(error);
    Mapping file;
    TRY(mapping_open(&file, path, error));
    Status status = parse(read, arena, file.bytes, error);
    mapping_close(&file);
    read->file = path;
    *yaml = read;
    return status == STATUS_OK ? status : error_prefix(error, "%s", path);
}

Status data_yaml_read(const DataYaml **yaml, Arena *arena, const char *path, Error *error)
{
    return read_with(data_yaml_parse, yaml, arena, path, error);
}

Status data_yaml_read_names(const DataYaml **yaml, Arena *arena, const char *path, Error *error)
{
    return read_with(parse_names, yaml, arena, path, error);
}
