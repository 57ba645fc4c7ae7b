/* onnx-dot: draws a model, a part of it, a finding or a repair. */
#include "base/json.h"
#include "draw/draw.h"
#include "draw/render.h"
#include "io/io.h"
#include "tools/cli/console.h"
#include "tools/cli/outputs.h"

typedef struct {
    const char *output;
    Format format;
    PictureView view;
    const char *finding;
    const char *other;
} Settings;

static const Option options[] = {
    {"output", 'o', "FILE", option_string, offsetof(Settings, output),
     "write .dot, .svg, .png or .pdf (default: DOT on stdout)"},
    {"format", 0, "text|json", option_choice, offsetof(Settings, format),
     "json says what was drawn, and without -o holds the DOT"},
    {"around", 0, "NAME", option_repeated, offsetof(Settings, view.around),
     "draw a node, a tensor or a block with its neighbours"},
    {"from", 0, "NAME", option_repeated, offsetof(Settings, view.from),
     "draw what follows a node or a tensor"},
    {"to", 0, "NAME", option_repeated, offsetof(Settings, view.to),
     "draw what leads to a node or a tensor"},
    {"finding", 0, "RULE", option_string, offsetof(Settings, finding),
     "draw a finding of onnx-lint with the path that causes it"},
    {"diff", 0, "OTHER.onnx", option_string, offsetof(Settings, other),
     "draw what OTHER removed, added and changed"},
    {"depth", 0, "N", option_count, offsetof(Settings, view.depth),
     "go N edges further (default: 2 around a node)"},
    {"all", 0, NULL, option_flag, offsetof(Settings, view.every_node),
     "draw every node of a large model, not an overview"},
    {0},
};

/* What the work owns. */
typedef struct {
    Arena arena;
    Outputs outputs;
    Model *model, *other;
    Facts *facts, *other_facts;
    LintResult lint;
} Work;

static Status read_model(Model **model, Facts **facts, const char *path, const Outputs *outputs,
                         Error *error)
{
    TRY(model_read(model, path, error));
    TRY(outputs_spare_model(outputs, *model, NULL, error));
    return facts_infer(facts, *model, error);
}

static Status choose_diagram(Diagram *diagram, Work *work, const Settings *settings,
                             const char *path, Error *error)
{
    const Rule *rule = NULL;
    if (settings->finding)
        TRY(rule_find(&rule, settings->finding, error));
    TRY(read_model(&work->model, &work->facts, path, &work->outputs, error));
    if (settings->other) {
        TRY(read_model(&work->other, &work->other_facts, settings->other, &work->outputs, error));
        return draw_difference(diagram, &work->arena, (Version){work->model, work->facts},
                               (Version){work->other, work->other_facts}, &settings->view, error);
    }
    TRY(lint_model(&work->lint, work->model, work->facts, NULL, error));
    if (rule)
        return draw_rule(diagram, &work->arena, &work->lint, work->facts, rule,
                         settings->view.depth, error);
    return draw_model(diagram, &work->arena, &work->lint, work->facts, &settings->view, error);
}

static Status print_json(const Diagram *diagram, const char *output, const Text *picture,
                         Error *error)
{
    Json json = {0};
    json_t *root = json_versioned_root(&json);
    json_add_string(&json, root, "output", output);
    json_add_int(&json, root, "nodes", (int64_t)diagram->cards.count);
    json_add_int(&json, root, "edges", (int64_t)diagram->arrows.count);
    json_add_string(&json, root, "dot", output ? NULL : text_string(picture));
    Text text = {0};
    Status status = json_finish(&text, &json, error);
    if (status == STATUS_OK)
        status = console_print(&text, error);
    text_free(&text);
    return status;
}

static Status draw(Work *work, const Settings *settings, const char *path, Error *error)
{
    PictureFormat format = PICTURE_DOT;
    if (settings->output)
        TRY(picture_format_of(&format, settings->output, error));
    TRY(outputs_add(&work->outputs, settings->output, FILE_DIAGRAM, error));
    Diagram diagram;
    TRY(choose_diagram(&diagram, work, settings, path, error));
    TRY(model_require_unchanged(work->model, error));

    Text picture = {0};
    Status status = diagram_render(&picture, &diagram, format, error);
    if (status == STATUS_OK && settings->output)
        status = output_write_file(settings->output, picture.data, picture.length, error);
    if (status == STATUS_OK && settings->format == FORMAT_JSON)
        status = print_json(&diagram, settings->output, &picture, error);
    else if (status == STATUS_OK && !settings->output)
        status = console_print(&picture, error);
    text_free(&picture);
    return status;
}

static void refuse_conflicts(Command *command, const Settings *settings)
{
    const PictureView *view = &settings->view;
    bool names_a_part = view->around.count + view->from.count + view->to.count > 0;
    if (settings->finding && (names_a_part || settings->other || view->every_node))
        command_refuse(command, "--finding chooses what to draw, and takes only --depth");
    if (view->depth != DEPTH_UNSET && !names_a_part && !settings->finding && !settings->other)
        command_refuse(command, "--depth needs --around, --from, --to, --finding or --diff");
}

int main(int argc, char **argv)
{
    Settings settings = {.view.depth = DEPTH_UNSET};
    const OptionGroup groups[] = {{"Options", options, &settings}, {0}};
    Command command = {
        .name = "onnx-dot",
        .usage = "MODEL [-o FILE] [OPTION]...",
        .summary = "Draw a model, with shapes on the edges and onnx-lint's findings marked. "
                   "A large model opens as an overview of its blocks.",
        .examples = "onnx-dot yolo11n.onnx -o overview.svg\n"
                    "onnx-dot yolo11n.onnx --finding mixed-range -o cause.png\n"
                    "onnx-dot model.onnx --around 488_ReduceMax --depth 3 -o error.pdf\n"
                    "onnx-dot model.onnx --diff repaired.onnx -o repair.svg",
        .groups = groups,
    };
    command_parse(&command, argc, argv);
    command_expect_operands(&command, 1, 1, "a model");
    refuse_conflicts(&command, &settings);

    Work work = {.outputs.command = &command};
    Error error = {0};
    Status status = draw(&work, &settings, command.operands.items[0], &error);
    arena_free(&work.arena);
    lint_result_free(&work.lint);
    facts_free(work.facts);
    facts_free(work.other_facts);
    model_free(work.model);
    model_free(work.other);
    return command_finish(&command, status, &error, EXIT_FINE);
}
