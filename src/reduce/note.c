#include "reduce/note.h"

#include "base/printable.h"
#include "debug/wording.h"
#include "infer/signature.h"
#include "io/file_kind.h"
#include "ir/query.h"

enum { LONGEST_SETTING = 32, MOST_LISTED_NODES = 12 };

/* Trees, linear models and tokenizers keep what they learned in attributes. 0 for a setting. */
static size_t count_private_elements(const Node *node, const Attribute *attribute)
{
    if (attribute->reference)
        return 0;
    /* Nothing tells the settings of an unknown operator from what it learned, or whom it serves. */
    bool is_foreign = node->domain[0] && !node_signature(node);
    switch (attribute->kind) {
    case ATTRIBUTE_TENSOR:
        return node_is(node, "ConstantOfShape") ? 0 : attribute->tensor->count;
    case ATTRIBUTE_STRING:
        return is_foreign || node_is(node, "Constant") ||
               attribute->string.size > LONGEST_SETTING ||
               strchr((const char *)attribute->string.data, '/');
    case ATTRIBUTE_INTS:
        return is_foreign || same_string(node->domain, "ai.onnx.ml") ||
                       attribute->count > LONGEST_SETTING
                   ? attribute->count
                   : 0;
    case ATTRIBUTE_FLOATS:
    case ATTRIBUTE_STRINGS:
    case ATTRIBUTE_TENSORS:
        return attribute->count;
    default:
        return attribute->kind == ATTRIBUTE_OPAQUE;
    }
}

static void list_attributes(LeftoverList *leftovers, Arena *arena, const Node *node)
{
    for (size_t i = 0; i < node->attributes.count; i++) {
        const Attribute *attribute = &node->attributes.items[i];
        size_t count = count_private_elements(node, attribute);
        if (count > 0)
            VECTOR_PUSH(arena, leftovers,
                        (Leftover){"attribute",
                                   arena_printf(arena, "%s.%s", node_label(node), attribute->name),
                                   count});
    }
}

LeftoverList reduction_leftovers(Arena *arena, const Reduction *reduction)
{
    const Reproducer *best = &reduction->best;
    LeftoverList leftovers = {0};
    ValueList sources = reproducer_sources(arena, best);
    for (size_t i = 0; i < sources.count; i++) {
        const Value *value = sources.items[i];
        size_t count = reproducer_tensor(best, value)->count;
        if (count > 0 && !reproducer_is_setting(best, value) &&
            !(reduction->is_random && reduction->is_random[value->id]))
            VECTOR_PUSH(arena, &leftovers,
                        (Leftover){value->initializer ? "weight" : "input", value->name, count});
    }
    for (size_t id = 0; id < best->model->nodes.count; id++)
        if (!best->model->nodes.items[id]->is_removed)
            list_attributes(&leftovers, arena, best->model->nodes.items[id]);
    return leftovers;
}

static void append_model(Text *text, Arena *arena, const Model *model)
{
    size_t count = model_count_nodes(model), listed = 0;
    text_printf(text, MODEL_FILE " has %zu node%s, under opset %d and IR version %d", count,
                plural(count), (int)model_opset(model, ""), (int)model->ir_version);
    FOR_EACH_NODE_DEEP(node, model->graph)
        if (count <= MOST_LISTED_NODES)
            text_printf(text, "%s%s", listed++ ? ", " : ": ", printable(arena, node->op_type));
    text_append(text, ".\n");
}

static void append_python(Text *text, const Reduction *reduction)
{
    text_printf(text,
                "    import numpy as np\n"
                "    import onnxruntime as ort\n\n"
                "    def run(level):\n"
                "        options = ort.SessionOptions()\n"
                "        options.graph_optimization_level = level\n"
                "        session = ort.InferenceSession(\"" MODEL_FILE "\", options, %s)\n"
                "        return session.run(None, dict(np.load(\"" INPUTS_FILE "\")))\n\n",
                reduction->options.sandbox->session.provider ? "ort.get_available_providers()"
                                                             : "[\"CPUExecutionProvider\"]");
    if (reduction->diagnosis.needs_optimizer)
        text_append(text,
                    "    print(run(ort.GraphOptimizationLevel.ORT_DISABLE_ALL))  # as written\n");
    text_append(text, "    print(run(ort.GraphOptimizationLevel.ORT_ENABLE_ALL))\n");
}

void text_append_note(Text *text, Arena *arena, const Reduction *reduction)
{
    const Sandbox *sandbox = reduction->options.sandbox;
    const UserCommand *command = reduction->options.command;
    text_printf(text, REPRODUCER_NOTE_START "%s%s.\n\n", PACKAGE_VERSION,
                reduction->is_finished ? "" : ", which did not finish");
    append_model(text, arena, reduction->best.model);
    if (command)
        text_append(text, "\nThe fault:\n\n    ");
    else
        text_printf(
            text, "\nThe fault, on ONNX Runtime %s with the provider %s:\n\n    ",
            printable(arena, runtime_version(sandbox->runtime)),
            printable(arena, sandbox->session.provider ? sandbox->session.provider : "cpu"));
    Text message = {0};
    text_append_without_paths(&message, reduction->message);
    text_append_printable(text, text_finish(&message, arena));
    text_append(text, "\n\nTo see it, run this in the folder of these files:\n\n");
    if (command) {
        text_append(text, "    ");
        text_append_public_command(text, arena, command);
        text_append(text, "\n");
    } else {
        append_python(text, reduction);
    }
}
