#include "lint/commands.h"

#include "base/path.h"
#include "base/shell.h"
#include "lint/rule.h"

const Fix shield_fix = {
    .pass = "shield",
    .description = "hide what must stay float from the quantizer",
    .options = "--shield",
};

const Fix rescue_fix = {
    .pass = "rescue",
    .description = "return it to float",
    .options = "--rescue",
};

static const char *output_path(Arena *arena, const char *path, const char *role)
{
    static const char suffix[] = ".onnx";
    size_t length = strlen(path);
    if (length > strlen(suffix) && same_string(path + length - strlen(suffix), suffix))
        length -= strlen(suffix);
    return shell_path(arena, arena_printf(arena, "%.*s.%s%s", (int)length, path, role, suffix));
}

static struct CommandFiles name_files(Arena *arena, const char *path)
{
    return (struct CommandFiles){shell_path(arena, path), output_path(arena, path, "pruned"),
                                 output_path(arena, path, "int8")};
}

void commands_prepare(Lint *lint)
{
    const char *path = lint->model->path[0] ? lint->model->path : "model.onnx";
    lint->files = name_files(lint->arena, path);
    lint->local_files = name_files(lint->arena, path_base(path));
}

static const char *spell(Arena *arena, const struct CommandFiles *files, const char *options,
                         bool quantizes)
{
    return arena_printf(arena, "%s %s%s%s -o %s", quantizes ? "onnx-quant" : "onnx-prune",
                        files->model, options ? " " : "", options ? options : "",
                        quantizes ? files->quantized : files->pruned);
}

static void add_command(Lint *lint, Finding *finding, const char *options, bool quantizes)
{
    Arena *arena = lint->arena;
    VECTOR_PUSH(arena, &finding->commands, spell(arena, &lint->files, options, quantizes));
    VECTOR_PUSH(arena, &finding->local_commands,
                spell(arena, &lint->local_files, options, quantizes));
}

void lint_fix(Lint *lint, Finding *finding, const Fix *fix)
{
    if (fix == &shield_fix && finding->graph && finding->graph->owner) {
        finding->help = "ONNX Runtime's quantizer does not look inside this subgraph, so it needs "
                        "no shield. onnx-quant does, and keeps this part in float:";
        return;
    }
    finding->fix = fix;
    add_command(lint, finding, fix->options, false);
}

void lint_suggest_quant(Lint *lint, Finding *finding, const char *options)
{
    options = options ? arena_printf(lint->arena, "--data SAMPLES %s", options) : "--data SAMPLES";
    add_command(lint, finding, options, true);
}

const Fix *lint_folding_fix(const Lint *lint, const Value *value)
{
    static const Fix convert = {"constant-nodes", true, "make the Constant an initializer", NULL};
    static const Fix fold = {"fold-constants", true, "compute it once and store it", NULL};
    const Tensor *stored = value_stored_tensor(value);
    if (node_is(value->producer, "Constant"))
        return !stored || stored->state == TENSOR_SOUND ? &convert : NULL;
    if (hidden_weight_is_tied(value))
        return NULL;
    return fact_of(lint->facts, value)->constant || hidden_weight_source(value) ? &fold : NULL;
}
