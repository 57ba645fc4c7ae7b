#include "passes/metadata.h"

#include <inttypes.h>

enum { IMAGE_RANK = 4, MOST_COLOURS = 4, FREE = -1 };

/* Of an input of images; FREE where a size is open. */
typedef struct {
    int64_t batch, height, width;
    bool has_channels_last;
} ImageShape;

Interface interface_of(Model *model)
{
    const Graph *graph = model->graph;
    Interface interface = {.opset = model_opset(model, "")};
    for (size_t i = 0; !interface.input && i < graph->inputs.count; i++) {
        if (!graph->inputs.items[i].value->initializer) {
            interface.input = graph->inputs.items[i].value->name;
            interface.input_type = graph->inputs.items[i].type;
        }
    }
    for (size_t i = 0; i < graph->outputs.count; i++)
        VECTOR_PUSH(&model->arena, &interface.outputs, graph->outputs.items[i].value->name);
    return interface;
}

static int64_t size_at(const Type *type, size_t axis)
{
    return type->dims[axis].has_value && type->dims[axis].value > 0 ? type->dims[axis].value : FREE;
}

static ImageShape image_shape(const Type *type)
{
    if (!type || !type->has_shape || type->rank != IMAGE_RANK)
        return (ImageShape){FREE, FREE, FREE, false};
    int64_t second = size_at(type, 1), last = size_at(type, 3);
    bool is_last = last != FREE && last <= MOST_COLOURS && (second == FREE || second > last);
    return (ImageShape){size_at(type, 0), size_at(type, is_last ? 1 : 2),
                        size_at(type, is_last ? 2 : 3), is_last};
}

/* Replaces the value that follows `label` in an entry, up to one of the `ends`; NULL drops both. */
static bool replace_value(Model *model, const char *key, const char *label, const char *ends,
                          const char *value)
{
    const char *text = model_metadata(model, key);
    const char *found = text ? strstr(text, label) : NULL;
    if (!found)
        return false;
    const char *rest = found + strlen(label);
    rest += strcspn(rest, ends);
    model_set_metadata(model, key,
                       arena_printf(&model->arena, "%.*s%s%s%s", (int)(found - text), text,
                                    value ? label : "", value ? value : "", rest));
    return true;
}

/* `args` is a Python dictionary of the exporter's options. */
static bool set_argument(Model *model, const char *name, const char *value)
{
    return replace_value(model, "args", arena_printf(&model->arena, "'%s': ", name), ",}", value);
}

static void replace_entry(Model *model, const char *key, const char *value)
{
    if (model_metadata(model, key))
        model_set_metadata(model, key, value);
}

/* Ultralytics varies all sizes if `dynamic` is set. */
static void set_dynamic(Model *model, bool is_dynamic)
{
    const char *word = is_dynamic ? "True" : "False", *args = model_metadata(model, "args");
    if (set_argument(model, "dynamic", word) || !model_metadata(model, "imgsz") ||
        (args && args[0] != '{'))
        return;
    const char *rest = args ? args + 1 : "}";
    model_set_metadata(
        model, "args",
        arena_printf(&model->arena, "{'dynamic': %s%s%s", word, rest[0] == '}' ? "" : ", ", rest));
}

static void follow_exported_sizes(Model *model, ImageShape shape)
{
    Arena *arena = &model->arena;
    if (shape.height != FREE)
        replace_value(model, "imgsz", "[", ",]", arena_printf(arena, "%" PRId64, shape.height));
    if (shape.width != FREE)
        replace_value(model, "imgsz", ",", "]", arena_printf(arena, " %" PRId64, shape.width));
    if (shape.batch != FREE) {
        const char *batch = arena_printf(arena, "%" PRId64, shape.batch);
        replace_entry(model, "batch", batch);
        set_argument(model, "batch", batch);
    }
    set_dynamic(model, shape.batch == FREE && shape.height == FREE && shape.width == FREE);
}

static void follow_record(Model *model, const Type *old, const Type *now)
{
    static const char *const normalization[] = {" --scale ", " --mean ", " --std "};
    ImageShape shape = image_shape(now);
    const char *record = model_metadata(model, PREPROCESSING_KEY);
    if (!record || !starts_with(record, "--size "))
        return;
    const char *height = record + strlen("--size "), *width = height + strcspn(height, "x ");
    if (shape.width != FREE && *width == 'x')
        replace_value(model, PREPROCESSING_KEY, "x", " ",
                      arena_printf(&model->arena, "%" PRId64, shape.width));
    if (shape.height != FREE)
        replace_value(model, PREPROCESSING_KEY, "--size ", "x ",
                      arena_printf(&model->arena, "%" PRId64, shape.height));
    if (shape.has_channels_last != image_shape(old).has_channels_last)
        replace_value(model, PREPROCESSING_KEY, " --layout ", " ;",
                      shape.has_channels_last ? "nhwc" : "nchw");
    bool holds_the_same = old->element == now->element ||
                          (element_is_float(old->element) && element_is_float(now->element));
    for (size_t i = 0; !holds_the_same && i < COUNT_OF(normalization); i++)
        replace_value(model, PREPROCESSING_KEY, normalization[i], " ;", NULL);
}

static void mark_as_part(Model *model)
{
    const char *task = model_metadata(model, "task");
    if (task && !strstr(task, PART_OF_TASK))
        model_set_metadata(model, "task", arena_printf(&model->arena, "%s" PART_OF_TASK, task));
}

/* More outputs may follow them: Ultralytics reads its own by their places. */
static bool keeps_outputs(const Interface *before, const Interface *now)
{
    bool keeps = now->outputs.count >= before->outputs.count;
    for (size_t i = 0; keeps && i < before->outputs.count; i++)
        keeps = same_string(before->outputs.items[i], now->outputs.items[i]);
    return keeps;
}

static bool same_sizes(ImageShape a, ImageShape b)
{
    return a.batch == b.batch && a.height == b.height && a.width == b.width;
}

static void follow_export(Model *model, const Interface *before, const Interface *now,
                          bool keeps_input)
{
    ImageShape shape = image_shape(now->input_type);
    if (!keeps_input) {
        model_set_metadata(model, "imgsz", NULL);
        model_set_metadata(model, "channels", NULL);
        mark_as_part(model);
    } else if (!same_sizes(shape, image_shape(before->input_type))) {
        follow_exported_sizes(model, shape);
    }
    if (!keeps_outputs(before, now)) {
        set_argument(model, "nms", "False");
        replace_entry(model, "end2end", "False");
        mark_as_part(model);
    }
    if (now->opset != before->opset)
        set_argument(model, "opset", arena_printf(&model->arena, "%" PRId64, now->opset));
}

Status metadata_follow(Model *model, const Interface *before, Error *error)
{
    Interface now = interface_of(model);
    bool keeps_input = before->input && now.input && same_string(before->input, now.input);
    if (model_metadata(model, "imgsz") || model_metadata(model, "names"))
        follow_export(model, before, &now, keeps_input);
    if (!keeps_input && before->input)
        model_set_metadata(model, PREPROCESSING_KEY, NULL);
    else if (before->input_type && now.input_type)
        follow_record(model, before->input_type, now.input_type);
    return model_status(model, error);
}

const char *metadata_caveat(Model *model)
{
    const char *task = model_metadata(model, "task");
    const Type *type = interface_of(model).input_type;
    ImageShape shape = image_shape(type);
    if (!task || strstr(task, PART_OF_TASK) || !model_metadata(model, "imgsz") ||
        shape.batch != FREE || shape.height == FREE || shape.width == FREE ||
        !element_is_float(type->element))
        return NULL;
    return arena_printf(&model->arena,
                        "Ultralytics takes a free batch to mean that any size will do; give it "
                        "imgsz=[%" PRId64 ", %" PRId64 "] and rect=False, or fix the batch too",
                        shape.height, shape.width);
}
