#include "data/listing/data_yaml.h"

#include "base/path.h"
#include "data/listing/lines.h"
#include "data/listing/locate.h"
#include "data/yaml_tree.h"

static const char *const split_names[] = {
    [SPLIT_TRAIN] = "train", [SPLIT_VAL] = "val", [SPLIT_TEST] = "test"};

static void read_entry(DataYaml *yaml, Arena *arena, yaml_document_t *document,
                       const yaml_node_pair_t *pair)
{
    const char *key = yaml_tree_scalar(yaml_document_get_node(document, pair->key));
    const yaml_node_t *value = yaml_document_get_node(document, pair->value);
    if (!key)
        return;
    if (same_string(key, "validation"))
        key = split_names[SPLIT_VAL];
    if (same_string(key, "path"))
        yaml->root = yaml_tree_copy(arena, value);
    if (same_string(key, "names"))
        yaml_tree_names(&yaml->names, arena, document, value);
    for (Split split = SPLIT_TRAIN; split <= SPLIT_TEST; split++)
        if (same_string(key, split_names[split]))
            yaml_tree_strings(&yaml->splits[split], arena, document, value);
}

Status data_yaml_parse(DataYaml *yaml, Arena *arena, Bytes file, Error *error)
{
    *yaml = (DataYaml){0};
    const char *text;
    TRY(text_decode(&text, arena, file, error));
    if (!utf8_from(arena, "UTF-8", (Bytes){(const uint8_t *)text, strlen(text)})) {
        const char *converted =
            utf8_from(arena, "CP1252", (Bytes){(const uint8_t *)text, strlen(text)});
        text = converted ? converted : text;
    }
    TRY(arena_status(arena, error));
    yaml_document_t document;
    TRY(yaml_tree_load(&document, text, error));
    const yaml_node_t *root = yaml_document_get_root_node(&document);
    if (root && root->type == YAML_MAPPING_NODE)
        for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
             pair < root->data.mapping.pairs.top; pair++)
            read_entry(yaml, arena, &document, pair);
    yaml_document_delete(&document);
    return arena_status(arena, error);
}

static Status choose_split(Split *split, const DataYaml *yaml, const DataOptions *options,
                           Error *error)
{
    const Split preferred[] = {options->calibrating ? SPLIT_TRAIN : SPLIT_VAL, SPLIT_VAL,
                               SPLIT_TEST, SPLIT_TRAIN};
    *split = options->split;
    for (size_t i = 0; *split == SPLIT_AUTO && i < COUNT_OF(preferred); i++)
        if (yaml->splits[preferred[i]].count > 0)
            *split = preferred[i];
    if (*split == SPLIT_AUTO)
        return fail(error, STATUS_INVALID, "it has none of the keys 'train', 'val' and 'test'");
    if (yaml->splits[*split].count == 0)
        return fail(error, STATUS_INVALID, "it has no '%s' split", split_names[*split]);
    return STATUS_OK;
}

/* The root is relative to the file, to the working folder, or to Ultralytics' `datasets` folder. */
static const char *locate_entry(Arena *arena, const char *folder, const char *root,
                                const char *entry)
{
    const char *bases[] = {folder, path_join(arena, folder, "datasets"), "datasets",
                           path_join(arena, folder, "../datasets")};
    for (size_t i = 0; root && i < COUNT_OF(bases); i++) {
        const char *located = path_locate(arena, bases[i], root);
        const char *found = located ? path_locate(arena, located, entry) : NULL;
        if (found)
            return found;
    }
    const char *found = path_locate(arena, folder, entry);
    /* Roboflow writes "../train/images" for a folder beside the file. */
    if (!found && starts_with(entry, "../"))
        found = path_locate(arena, folder, entry + strlen("../"));
    return found;
}

Status data_yaml_locate(StringList *found, Arena *arena, const DataYaml *yaml, const char *path,
                        const DataOptions *options, Error *error)
{
    Split split;
    TRY(choose_split(&split, yaml, options, error));
    const char *folder = path_folder(arena, path);
    for (size_t i = 0; i < yaml->splits[split].count; i++) {
        const char *entry = yaml->splits[split].items[i];
        const char *located = entry ? locate_entry(arena, folder, yaml->root, entry) : NULL;
        TRY(arena_status(arena, error));
        if (!located) {
            error_set(error, STATUS_INVALID, "the '%s' split, '%s', is not under '%s'",
                      split_names[split], entry ? entry : "", yaml->root ? yaml->root : folder);
            return error_hint(error, "correct its 'path', or choose another with --split");
        }
        VECTOR_PUSH(arena, found, located);
    }
    return arena_status(arena, error);
}
