#include "data/ultralytics.h"

#include <stdlib.h>

#include "data/yaml_tree.h"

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

StringList ultralytics_parse_names(Arena *arena, const char *text)
{
    StringList names = {0};
    yaml_document_t document;
    Error error;
    Status status = yaml_tree_load(&document, text, &error);
    arena->failed |= status == STATUS_NO_MEMORY;
    if (status == STATUS_OK) {
        yaml_tree_names(&names, arena, &document, yaml_document_get_root_node(&document));
        yaml_document_delete(&document);
    }
    return names;
}

UltralyticsMetadata ultralytics_read(Arena *arena, const Model *model)
{
    UltralyticsMetadata said = {.task = entry(model, "task"),
                                .has_stride = model_metadata(model, "stride") != NULL,
                                .size = parse_size(entry(model, "imgsz")),
                                .names = ultralytics_parse_names(arena, entry(model, "names"))};
    said.finds_boxes = same_string(said.task, "detect") || same_string(said.task, "segment") ||
                       same_string(said.task, "pose") || same_string(said.task, "obb");
    said.selects_boxes = said.finds_boxes && (same_string(entry(model, "end2end"), "True") ||
                                              strstr(entry(model, "args"), "'nms': True"));
    return said;
}
