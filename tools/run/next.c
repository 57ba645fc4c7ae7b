/* The commands that take the search further. */
#include "base/shell.h"
#include "ir/query.h"
#include "tools/run/report.h"

static void append_option(Text *text, Arena *arena, const char *name, const char *value)
{
    if (value)
        text_printf(text, " --%s %s", name, shell_word(arena, value));
}

static void append_data_options(Text *text, Arena *arena, const RunReport *report,
                                const DataOptions *data)
{
    static const char *const splits[] = {
        [SPLIT_TRAIN] = "train", [SPLIT_VAL] = "val", [SPLIT_TEST] = "test"};
    for (size_t i = 0; i < data->sources.count; i++)
        append_option(text, arena, "data", data->sources.items[i]);
    if (data->limit > 0)
        text_printf(text, " --limit %zu", data->limit);
    append_option(text, arena, "split", splits[data->split]);
    if (data->image.preset != PRESET_AUTO && dataset_has_images(report->dataset))
        text_printf(text, " %s", dataset_preprocessing(report->dataset));
    else
        text_append_image_options(text, &data->image);
}

/* A node from the body of a function has no name in the user's file. */
static bool can_be_drawn(const Model *model, const Node *node)
{
    return node && (graph_find_node(model->graph, node_label(node)) ||
                    graph_find_value(model->graph, node_label(node)));
}

StringList next_commands(Arena *arena, const RunReport *report, const DataOptions *data,
                         const RuntimeOptions *runtime, double seconds)
{
    StringList commands = {0};
    const Origin *origin = &report->diagnosis->origin;
    FaultKind kind = report->diagnosis->inspection.symptom.kind;
    const char *path = shell_path(arena, report->model->path);
    if (kind == FAULT_LOAD || (report->profile && report->profile->kind_seconds[WORK_CONVERSION] >
                                                      report->profile->seconds * NOTABLE_SHARE))
        VECTOR_PUSH(arena, &commands, arena_printf(arena, "onnx-lint %s", path));
    if (kind == FAULT_NONE || origin->source || !report->diagnosis->prepared)
        return commands;
    if (can_be_drawn(report->model, origin->node))
        VECTOR_PUSH(arena, &commands,
                    arena_printf(arena, "onnx-dot %s --around %s -o fault.svg", path,
                                 shell_word(arena, node_label(origin->node))));
    Text reduce = {0};
    text_printf(&reduce, "onnx-reduce %s", path);
    append_data_options(&reduce, arena, report, data);
    append_option(&reduce, arena, "runtime", runtime->library);
    append_option(&reduce, arena, "provider", runtime->provider);
    if (seconds > 0)
        text_printf(&reduce, " --timeout %g", seconds);
    text_append(&reduce, " -o reproducer");
    VECTOR_PUSH(arena, &commands, text_finish(&reduce, arena));
    return commands;
}
