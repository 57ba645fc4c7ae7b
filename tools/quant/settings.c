#include "tools/quant/settings.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/same_file.h"
#include "tools/cli/verdict.h"

#include "quant/forms/dynamic.h"

enum { MOST_SHARDS = 1000000 };

static Status option_target(const OptionUse *use, Error *error)
{
    return target_find(use->field, use->argument, error);
}

static Status choose_word(int *place, const OptionUse *use, const char *words, Error *error)
{
    Option option = {.argument = words};
    return option_choice(&(OptionUse){&option, use->argument, place, use->arena}, error);
}

static Status option_activation(const OptionUse *use, Error *error)
{
    static const ElementType types[] = {ELEMENT_UINT8, ELEMENT_INT8, ELEMENT_UINT16, ELEMENT_INT16};
    int place;
    TRY(choose_word(&place, use, "uint8|int8|uint16|int16", error));
    *(ElementType *)use->field = types[place];
    return STATUS_OK;
}

static Status option_form(const OptionUse *use, Error *error)
{
    int place;
    TRY(choose_word(&place, use, use->option->argument, error));
    *(const Form **)use->field = form_find(use->argument);
    return STATUS_OK;
}

static Status option_method(const OptionUse *use, Error *error)
{
    return choose_word(use->field, use, "mse|minmax|percentile|entropy", error);
}

static Status option_steps(const OptionUse *use, Error *error)
{
    StringList names = {0};
    TRY(option_names(&(OptionUse){use->option, use->argument, &names, use->arena}, error));
    for (size_t i = 0; i < names.count; i++) {
        int place;
        TRY(choose_word(&place, &(OptionUse){.argument = names.items[i]},
                        "equalize|compensate|correct-bias|float-ends|fit-kernels|choose-forms",
                        error));
        *(unsigned *)use->field |= 1U << place;
    }
    return STATUS_OK;
}

static Status option_shard(const OptionUse *use, Error *error)
{
    Shard *shard = use->field;
    char *end;
    *shard = (Shard){strtoul(use->argument, &end, 10), 0};
    if (isdigit((unsigned char)use->argument[0]) && end[0] == '/' && isdigit((unsigned char)end[1]))
        shard->count = strtoul(end + 1, &end, 10);
    if (*end || shard->index < 1 || shard->index > shard->count || shard->count > MOST_SHARDS)
        return fail(error, STATUS_INVALID, "'%s' is not like 1/4: shards count from 1 to N",
                    use->argument);
    return STATUS_OK;
}

static const Option output_options[] = {
    {"output", 'o', "FILE", option_output, offsetof(Settings, output),
     "where to write the quantized model"},
    FORMAT_OPTION(Settings),
    {"report", 0, "FILE", option_output, offsetof(Settings, report),
     "also write an HTML page about the result"},
    {"images", 0, NULL, option_flag, offsetof(Settings, shows_images),
     "put some of your pictures, and their names, in that page"},
    {"no-images", 0, NULL, option_negation, offsetof(Settings, shows_images),
     "leave them out (default)"},
    {0},
};

static const Option form_options[] = {
    {"target", 0, "NAME", option_target, offsetof(Settings, quant.target),
     "cpu (default), vnni, arm, openvino, tensorrt or qnn"},
    {"form", 0, "qdq|qoperator|float16", option_form, offsetof(Settings, quant.form),
     "Q and DQ nodes (default), integer operators, or half precision"},
    {"activations", 0, "TYPE", option_activation, offsetof(Settings, quant.activation),
     "uint8, int8, uint16 or int16 (default: the target's)"},
    {"symmetric", 0, NULL, option_flag, offsetof(Settings, quant.symmetric),
     "centre the range of every activation on 0"},
    {"per-tensor", 0, NULL, option_flag, offsetof(Settings, quant.per_tensor),
     "one scale for a weight, not one for each channel"},
    {"dynamic-activations", 0, NULL, option_flag, offsetof(Settings, dynamic),
     "find ranges at run time; needs no data"},
    {"integer-only", 0, NULL, option_flag, offsetof(Settings, quant.integer_only),
     "leave no float node between integer ones, or exit 2"},
    {"integer-io", 0, NULL, option_flag, offsetof(Settings, quant.integer_io),
     "the same, with integer inputs and outputs, whose scales are printed"},
    {0},
};

static const Option accuracy_options[] = {
    {"method", 0, "NAME", option_method, offsetof(QuantOptions, method),
     "choose ranges by mse (default), minmax, percentile or entropy"},
    {"min-fidelity", 0, "F", option_fidelity, offsetof(QuantOptions, min_fidelity),
     "below it, give layers more precision, or exit 1 (default: 0.85); 0 for neither"},
    {"keep-float", 0, "NODES", option_names, offsetof(QuantOptions, keep_float),
     "leave these in float: names, patterns or operators"},
    {"quantize", 0, "NODES", option_names, offsetof(QuantOptions, quantize),
     "quantize these, though they would stay float"},
    {"without", 0, "STEPS", option_steps, offsetof(QuantOptions, skipped_steps),
     "skip equalize, compensate, correct-bias, float-ends, fit-kernels or choose-forms"},
    {0},
};

static const Option statistics_options[] = {
    {"save-stats", 0, "FILE", option_output, offsetof(Settings, save_stats),
     "save what calibration learned"},
    {"stats", 0, "FILE", option_repeated, offsetof(Settings, stats),
     "use saved statistics; once for each shard"},
    {"shard", 0, "I/N", option_shard, offsetof(Settings, shard),
     "calibrate on one share of the data, from 1/N to N/N"},
    {0},
};

static bool has_image_options(const ImageOptions *image)
{
    return image->preset || image->size.height || image->resize || image->crop_fraction != 0 ||
           image->channels || image->layout || image->scale != 0 || image->mean.count ||
           image->std.count;
}

static void check_sources(const Settings *settings, Command *command)
{
    bool has_data = settings_have_data(settings), has_stats = settings->stats.count > 0;
    if (settings->dynamic && (has_stats || settings->save_stats))
        command_refuse(command, "--dynamic-activations has no statistics to save or to use");
    const Form *form = settings->quant.form;
    if (settings->dynamic && form && !form_has_integers(form))
        command_refuse(command, "--dynamic-activations are integers, which float16 has none of");
    bool calibrates =
        (!form || form->needs_statistics || settings->save_stats) && !settings->dynamic;
    if (!has_data && !has_stats && calibrates)
        command_refuse(command, "calibration needs samples: give --data PATH, or --stats FILE");
    if (settings->shard.count && (settings->output || !settings->save_stats || has_stats))
        command_refuse(command, "--shard goes with --save-stats, and without -o or --stats");
    if (!has_data && settings->quant.min_fidelity > 0)
        command_refuse(command, "--min-fidelity needs --data to measure on");
    if (!has_data && (settings->scoring.metric || settings->scoring.limits_map_drop))
        command_refuse(command, "--metric and --max-map-drop need --data to measure on");
    if (!has_data && settings->scoring.decoder_path)
        command_refuse(command, "--decoder needs --data to measure on");
    if (!has_data && has_image_options(&settings->data.image))
        command_refuse(command, "the options for images need --data");
}

void settings_parse(Settings *settings, Command *command, int argc, char **argv)
{
    *settings = (Settings){.quant.min_fidelity = DEFAULT_FIDELITY, .data.calibrating = true};
    const OptionGroup groups[] = {
        {"Output", output_options, settings},
        {"Data", data_options, &settings->data},
        {"Images", image_options, &settings->data},
        {"Sizes", size_options, &settings->sizes},
        {"Form", form_options, settings},
        {"Accuracy", accuracy_options, &settings->quant},
        {"Scoring", scoring_options, &settings->scoring},
        {"Statistics", statistics_options, settings},
        {"Runtime", runtime_options, &settings->runtime},
        {0},
    };
    *command = (Command){
        .name = "onnx-quant",
        .usage = "MODEL --data PATH -o OUT.onnx [OPTION...]\n"
                 "MODEL --data PATH --save-stats FILE [--shard I/N] [OPTION...]\n"
                 "MODEL --stats FILE... -o OUT.onnx [OPTION...]",
        .summary = "Repair a model, quantize it to INT8, and measure the result against it.",
        .examples = "onnx-quant yolo11n.onnx --data images -o yolo11n-int8.onnx\n"
                    "onnx-quant resnet.onnx --data photos --preset imagenet -o int8.onnx\n"
                    "onnx-quant yolo11n.onnx --data data.yaml --save-stats yolo.stats\n"
                    "onnx-quant yolo11n.onnx --stats yolo.stats --target tensorrt -o trt.onnx",
        .groups = groups,
    };
    command_parse(command, argc, argv);
    command->groups = NULL;
    command_expect_operands(command, 1, 1, "a model");
    settings->model = command->operands.items[0];

    if (!settings->output && !settings->save_stats)
        command_refuse(command, "say where to write: -o OUT.onnx");
    if (!settings->output && settings->report)
        command_refuse(command, "--report needs -o");
    if (settings->shows_images && !settings->report)
        command_refuse(command, "--images goes only with --report");
    /* Noise sets no minimum, so nothing else would hold the result back. */
    if (settings->data.random && settings->quant.min_fidelity == DEFAULT_FIDELITY &&
        settings->output && paths_lead_to_same_file(settings->output, settings->model))
        command_refuse(
            command,
            "%s: a smoke test on --random-data does not replace its model; name another output",
            settings->output);
    check_sources(settings, command);
    if (settings->dynamic)
        settings->quant.form = &dynamic_form;
    Error error;
    if (quant_options_settle(&settings->quant, &error) != STATUS_OK)
        command_refuse(command, "%s", error.message);
}
