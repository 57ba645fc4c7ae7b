#include "tools/reduce/summary.h"

#include <sys/stat.h>

#include "base/json.h"
#include "base/printable.h"
#include "ir/query.h"

enum { MOST_SHOWN = 12 };

static uint64_t file_size(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 ? (uint64_t)file.st_size : 0;
}

static const char *former_name(const Reduction *reduction, const Node *node)
{
    return node_label(reduction->start->nodes.items[node->id]);
}

static void append_nodes(Text *text, Arena *arena, const Reduction *reduction)
{
    size_t shown = 0;
    FOR_EACH_NODE_DEEP(node, reduction->best.model->graph)
        if (shown++ < MOST_SHOWN)
            text_printf(text, "  %s, which was '%s'\n", printable(arena, node->op_type),
                        printable(arena, former_name(reduction, node)));
    if (shown > MOST_SHOWN)
        text_printf(text, "  and %zu more\n", shown - MOST_SHOWN);
}

static void append_leftovers(Text *text, Arena *arena, const Reduction *reduction)
{
    LeftoverList leftovers = reduction_leftovers(arena, reduction);
    if (leftovers.count == 0 && !reduction->keeps_names) {
        text_append(text, "\nNothing of yours is left but these operators and their settings.\n");
        return;
    }
    text_append(text, "\nBefore you publish it: besides the operators and their settings, it "
                      "still holds your\n");
    if (reduction->keeps_names)
        text_append(text, "  names of nodes, tensors or functions\n");
    for (size_t i = 0; i < MIN(leftovers.count, MOST_SHOWN); i++) {
        const Leftover *leftover = &leftovers.items[i];
        text_printf(text, "  %s '%s', ", leftover->kind, printable(arena, leftover->name));
        text_append_count(text, leftover->elements);
        text_printf(text, " element%s\n", plural(leftover->elements));
    }
    if (leftovers.count > MOST_SHOWN)
        text_printf(text, "  and %zu more, which --format json lists\n",
                    leftovers.count - MOST_SHOWN);
}

void text_append_reduction(Text *text, Arena *arena, const Reduction *reduction,
                           const ReproducerPaths *paths)
{
    size_t before = model_count_nodes(reduction->start);
    text_printf(text, "Fault: %s\n  ", reduction_fault_kind(reduction));
    text_append_printable(text, reduction->message);
    text_printf(text, "\n\n%s %zu trial%s, %zu of %zu node%s left\n",
                reduction->is_finished ? "After" : "Stopped after", reduction->trials,
                plural(reduction->trials), model_count_nodes(reduction->best.model), before,
                plural(before));
    append_nodes(text, arena, reduction);
    append_leftovers(text, arena, reduction);
    text_printf(text, "\nWrote " MODEL_FILE " (");
    text_append_size(text, file_size(paths->model));
    text_printf(text, "), " INPUTS_FILE " (");
    text_append_size(text, file_size(paths->inputs));
    text_printf(text, ") and " NOTE_FILE " in %s\n", printable(arena, paths->folder));
}

static void add_nodes(Json *json, json_t *list, const Reduction *reduction)
{
    FOR_EACH_NODE_DEEP(node, reduction->best.model->graph) {
        json_t *object = json_add_object(json, list, NULL);
        json_add_string(json, object, "node", node_label(node));
        json_add_string(json, object, "operator", node->op_type);
        json_add_string(json, object, "was", former_name(reduction, node));
    }
}

static void add_leftovers(Json *json, json_t *list, Arena *arena, const Reduction *reduction)
{
    LeftoverList leftovers = reduction_leftovers(arena, reduction);
    for (size_t i = 0; i < leftovers.count; i++) {
        json_t *object = json_add_object(json, list, NULL);
        json_add_string(json, object, "kind", leftovers.items[i].kind);
        json_add_string(json, object, "name", leftovers.items[i].name);
        json_add_int(json, object, "elements", (int64_t)leftovers.items[i].elements);
    }
}

Status text_append_reduction_json(Text *text, Arena *arena, const Reduction *reduction,
                                  const ReproducerPaths *paths, Error *error)
{
    Json json = {0};
    json_t *root = json_versioned_root(&json);
    json_add_string(&json, root, "path", reduction->options.model->path);
    json_t *fault = json_add_object(&json, root, "fault");
    json_add_string(&json, fault, "kind", reduction_fault_kind(reduction));
    json_add_string(&json, fault, "message", reduction->message);
    json_add_bool(&json, root, "finished", reduction->is_finished);
    json_add_int(&json, root, "trials", (int64_t)reduction->trials);
    json_add_int(&json, root, "nodes_before", (int64_t)model_count_nodes(reduction->start));
    add_nodes(&json, json_add_array(&json, root, "nodes"), reduction);
    add_leftovers(&json, json_add_array(&json, root, "private"), arena, reduction);
    json_add_bool(&json, root, "keeps_names", reduction->keeps_names);
    json_t *files = json_add_object(&json, root, "files");
    json_add_string(&json, files, "model", paths->model);
    json_add_string(&json, files, "inputs", paths->inputs);
    json_add_string(&json, files, "note", paths->note);
    json.failed |= arena->failed;
    return json_finish(text, &json, error);
}
