#include "data/ultralytics.h"

#include <stdlib.h>

#include "data/yaml_tree.h"
#include "passes/metadata.h"

static const char *entry(const Model *model, const char *key)
{
    const char *value = model_metadata(model, key);
    return value ? value : "";
}

/* "[640, 640]" */
static ImageSize parse_size(const char *text)
{
    char *end;
    unsigned long height = strtoul(text + strspn(text, "[( "), &end, 10);
    unsigned long width = *end == ',' ? strtoul(end + 1, NULL, 10) : height;
    if (MIN(height, width) == 0 || MAX(height, width) > MOST_IMAGE_SIDE)
        return (ImageSize){0};
    return (ImageSize){height, width};
}

static bool load_value(yaml_document_t *document, Arena *arena, const char *text)
{
    Error error;
    Status status = yaml_tree_load(document, text, &error);
    arena->failed |= status == STATUS_NO_MEMORY;
    return status == STATUS_OK;
}

StringList ultralytics_parse_names(Arena *arena, const char *text)
{
    StringList names = {0};
    yaml_document_t document;
    if (load_value(&document, arena, text)) {
        yaml_tree_names(&names, arena, &document, yaml_document_get_root_node(&document));
        yaml_document_delete(&document);
    }
    return names;
}

/* "[17, 3]" */
static size_t parse_keypoint_columns(Arena *arena, const char *text)
{
    yaml_document_t document;
    if (!load_value(&document, arena, text))
        return 0;
    size_t columns = yaml_tree_product(&document, yaml_document_get_root_node(&document));
    yaml_document_delete(&document);
    return columns;
}

static const char *parse_task(Arena *arena, const char *text)
{
    const char *suffix = strstr(text, PART_OF_TASK);
    return arena_strndup(arena, text, suffix ? (size_t)(suffix - text) : strlen(text));
}

/* Exports from before the key `head` say "Ultralytics YOLOv8n-rtdetr model trained on PATH". */
static bool is_rt_detr(Arena *arena, const Model *model)
{
    const char *head = entry(model, "head"), *description = entry(model, "description");
    const char *end = strstr(description, " model");
    if (!head[0] && end && starts_with(description, "Ultralytics "))
        head = arena_strndup(arena, description, (size_t)(end - description));
    return strcasestr(head, "rtdetr") || strcasestr(head, "rt-detr");
}

UltralyticsMetadata ultralytics_read(Arena *arena, const Model *model)
{
    UltralyticsMetadata said = {.task = parse_task(arena, entry(model, "task")),
                                .is_rt_detr = is_rt_detr(arena, model),
                                .keypoint_columns =
                                    parse_keypoint_columns(arena, entry(model, "kpt_shape")),
                                .has_stride = model_metadata(model, "stride") != NULL,
                                .size = parse_size(entry(model, "imgsz")),
                                .names = ultralytics_parse_names(arena, entry(model, "names"))};
    said.finds_boxes = same_string(said.task, "detect") || same_string(said.task, "segment") ||
                       same_string(said.task, "pose") || same_string(said.task, "obb");
    said.selects_boxes = said.finds_boxes && (same_string(entry(model, "end2end"), "True") ||
                                              strstr(entry(model, "args"), "'nms': True"));
    return said;
}
