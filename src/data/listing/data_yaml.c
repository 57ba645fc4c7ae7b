#include "data/listing/data_yaml.h"

#include <stdlib.h>
#include <yaml.h>

#include "base/path.h"
#include "data/listing/lines.h"
#include "data/listing/locate.h"

enum { MOST_CLASSES = 1 << 20, MOST_YAML_SIZE = 4 << 20, MOST_YAML_DEPTH = 32 };

static const char *const split_names[] = {
    [SPLIT_TRAIN] = "train", [SPLIT_VAL] = "val", [SPLIT_TEST] = "test"};

static Status start_parser(yaml_parser_t *parser, const char *text, Error *error)
{
    if (!yaml_parser_initialize(parser))
        return fail_memory(error);
    yaml_parser_set_input_string(parser, (const uint8_t *)text, strlen(text));
    return STATUS_OK;
}

/* libyaml takes quadratic time over deep nesting. Other faults are left for the loader to report.
 */
static Status check_depth(const char *text, Error *error)
{
    yaml_parser_t parser;
    TRY(start_parser(&parser, text, error));
    size_t depth = 0;
    yaml_event_t event;
    while (depth <= MOST_YAML_DEPTH && yaml_parser_parse(&parser, &event) &&
           event.type != YAML_NO_EVENT) {
        depth += event.type == YAML_SEQUENCE_START_EVENT || event.type == YAML_MAPPING_START_EVENT;
        depth -= event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    if (depth > MOST_YAML_DEPTH)
        return fail(error, STATUS_INVALID, "the YAML is nested over %d deep", MOST_YAML_DEPTH);
    return STATUS_OK;
}

static Status load(yaml_document_t *document, const char *text, Error *error)
{
    if (strlen(text) > MOST_YAML_SIZE)
        return fail(error, STATUS_INVALID, "the YAML is over the limit of 4 MiB");
    TRY(check_depth(text, error));
    yaml_parser_t parser;
    TRY(start_parser(&parser, text, error));
    Status status = STATUS_OK;
    if (!yaml_parser_load(&parser, document))
        status = parser.problem ? fail(error, STATUS_INVALID, "line %zu is not valid YAML: %s",
                                       parser.problem_mark.line + 1, parser.problem)
                                : fail_memory(error);
    if (status == STATUS_INVALID)
        error_hint(error, "YAML takes no tabs or no-break spaces, and no \\ inside double quotes");
    yaml_parser_delete(&parser);
    return status;
}

/* NULL unless the node is a scalar other than null. */
static const char *scalar(const yaml_node_t *node)
{
    if (!node || node->type != YAML_SCALAR_NODE)
        return NULL;
    const char *value = (const char *)node->data.scalar.value;
    bool is_plain = node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    bool is_null = is_plain && (same_string(value, "~") || same_string(value, "null"));
    return is_null || !value[0] ? NULL : value;
}

/* Aliases can repeat a long string any number of times. */
static const char *copy_scalar(Arena *arena, const yaml_node_t *node)
{
    const char *value = scalar(node);
    return value ? arena_strndup(arena, value, strnlen(value, FILENAME_MAX)) : NULL;
}

static void read_strings(StringList *strings, Arena *arena, yaml_document_t *document,
                         const yaml_node_t *node)
{
    *strings = (StringList){0};
    if (scalar(node))
        VECTOR_PUSH(arena, strings, copy_scalar(arena, node));
    if (!node || node->type != YAML_SEQUENCE_NODE)
        return;
    for (const yaml_node_item_t *item = node->data.sequence.items.start;
         item < node->data.sequence.items.top; item++)
        VECTOR_PUSH(arena, strings, copy_scalar(arena, yaml_document_get_node(document, *item)));
}

static void read_names(StringList *names, Arena *arena, yaml_document_t *document,
                       const yaml_node_t *node)
{
    read_strings(names, arena, document, node);
    if (!node || node->type != YAML_MAPPING_NODE)
        return;
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const char *key = scalar(yaml_document_get_node(document, pair->key));
        char *end = NULL;
        size_t index = key ? strtoul(key, &end, 10) : 0;
        if (!key || *end || index >= MOST_CLASSES)
            continue;
        while (names->count <= index && !arena->failed)
            VECTOR_PUSH(arena, names, NULL);
        if (index < names->count)
            names->items[index] = copy_scalar(arena, yaml_document_get_node(document, pair->value));
    }
}

static void read_entry(DataYaml *yaml, Arena *arena, yaml_document_t *document,
                       const yaml_node_pair_t *pair)
{
    const char *key = scalar(yaml_document_get_node(document, pair->key));
    const yaml_node_t *value = yaml_document_get_node(document, pair->value);
    if (!key)
        return;
    if (same_string(key, "validation"))
        key = split_names[SPLIT_VAL];
    if (same_string(key, "path"))
        yaml->root = copy_scalar(arena, value);
    if (same_string(key, "names"))
        read_names(&yaml->names, arena, document, value);
    for (Split split = SPLIT_TRAIN; split <= SPLIT_TEST; split++)
        if (same_string(key, split_names[split]))
            read_strings(&yaml->splits[split], arena, document, value);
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
    TRY(load(&document, text, error));
    const yaml_node_t *root = yaml_document_get_root_node(&document);
    if (root && root->type == YAML_MAPPING_NODE)
        for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
             pair < root->data.mapping.pairs.top; pair++)
            read_entry(yaml, arena, &document, pair);
    yaml_document_delete(&document);
    return arena_status(arena, error);
}

Status class_names_parse(StringList *names, Arena *arena, const char *text, Error *error)
{
    yaml_document_t document;
    TRY(load(&document, text, error));
    read_names(names, arena, &document, yaml_document_get_root_node(&document));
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
