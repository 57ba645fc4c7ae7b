#include "tools/quant/summary.h"

#include <inttypes.h>

#include "base/json.h"
#include "base/printable.h"
#include "tools/cli/verdict.h"

enum { LONGEST_NAME = 48, MILLISECONDS = 1000, PERCENT = 100 };

static void begin_line(Text *text, const char *label)
{
    text_printf(text, "  %-9s ", label);
}

static bool is_dynamic(const QuantOptions *options)
{
    return options->form->precision == PRECISION_DYNAMIC;
}

static bool is_half(const QuantOptions *options)
{
    return options->form->precision == PRECISION_HALF;
}

static void say_half_form(Text *text, const QuantResult *result)
{
    size_t samples = result->calibration_samples;
    text_append(text, "float16, with the inputs and outputs as they were\n");
    begin_line(text, "ranges");
    if (samples > 0)
        text_printf(text, "from %zu sample%s\n", samples, plural(samples));
    else
        text_append(text, "only what the graph proves; give --data to rule out an overflow\n");
}

static void say_ports(Text *text, const IntegerPorts *ports)
{
    for (size_t i = 0; i < ports->count; i++) {
        const IntegerPort *port = &ports->items[i];
        begin_line(text, port->is_input ? "input" : "output");
        text_append_printable(text, port->name);
        text_printf(text, ": %s, scale %.9g, zero point %" PRId64 "\n",
                    element_name(port->grid.type), port->grid.step, port->grid.zero_point);
    }
}

static void say_form(Text *text, const QuantResult *result)
{
    const QuantOptions *options = &result->options;
    begin_line(text, "form");
    if (is_half(options)) {
        say_half_form(text, result);
        return;
    }
    text_printf(text, "%s for %s: %s%s activations, int8 weights per %s\n", options->form->name,
                options->target->name,
                is_dynamic(options)  ? "dynamic "
                : options->symmetric ? "symmetric "
                                     : "",
                element_name(options->activation), options->per_tensor ? "tensor" : "channel");
    if (!options->form->needs_statistics)
        return;
    begin_line(text, "ranges");
    text_printf(text, "by %s, from %zu sample%s\n", method_name(options->method),
                result->calibration_samples, plural(result->calibration_samples));
}

static void say_size(Text *text, const QuantResult *result)
{
    begin_line(text, "size");
    text_append_size(text, result->quantized_bytes);
    text_printf(text, ", %.2f of the float model's ",
                (double)result->quantized_bytes / (double)MAX(result->float_bytes, 1));
    text_append_size(text, result->float_bytes);
    text_append(text, "\n");
}

static const char *origin_of_samples(const QuantResult *result)
{
    if (result->calibration_samples == 0)
        return "";
    if (result->is_other_data)
        return ", which calibration may have seen: the statistics come from another list";
    return result->is_held_out ? " kept out of calibration"
                               : " also used to calibrate: too few to keep any out";
}

static void say_trade(Text *text, const QuantResult *result)
{
    if (result->trade.count < 2)
        return;
    begin_line(text, "recovery");
    text_printf(text,
                "layers in float  fidelity       size  on integers   (on %zu other sample%s)\n",
                result->steering_samples, plural(result->steering_samples));
    for (const TradeRow *row = result->trade.items; row < result->trade.items + result->trade.count;
         row++) {
        Text size = {0};
        text_append_size(&size, row->bytes);
        begin_line(text, "");
        text_printf(text, "%15zu%10.3f%11s%12.0f%%%s\n", row->float_layers, row->fidelity,
                    text_string(&size), PERCENT * row->integer_share,
                    row->is_chosen ? "   chosen" : "");
        text->failed |= size.failed;
        text_free(&size);
    }
}

static void say_fidelity(Text *text, const QuantResult *result)
{
    const Fidelity *fidelity = &result->fidelity;
    begin_line(text, "fidelity");
    if (!result->is_verified) {
        text_append(text, "not measured: that needs --data\n");
        return;
    }
    text_append_outcome(text, fidelity, &result->verdict);
    text_append(text, "\n");
    text_append_scores(text, fidelity, "            ");
    begin_line(text, "");
    text_printf(text, "on %zu sample%s%s\n", fidelity->samples, plural(fidelity->samples),
                origin_of_samples(result));
    if (fidelity->labels.objects > 0) {
        begin_line(text, "");
        text_printf(text, "mAP50-95 %.4f, from %.4f, against %zu labelled object%s\n",
                    fidelity->labels.precision[CANDIDATE].map50_95,
                    fidelity->labels.precision[REFERENCE].map50_95, fidelity->labels.objects,
                    plural(fidelity->labels.objects));
    }
    if (result->is_partly_run) {
        begin_line(text, "");
        text_append(text, "only up to the operators that ONNX Runtime does not have\n");
    }
    if (result->recovered_layers > 0) {
        begin_line(text, "");
        text_printf(text, "up from %.3f, by returning %zu layer%s to float\n",
                    result->first_fidelity, result->recovered_layers,
                    plural(result->recovered_layers));
    }
}

static void say_speed(Text *text, const QuantResult *result)
{
    begin_line(text, is_half(&result->options) ? "float16" : "integer");
    text_printf(text, "%zu of %zu layer%s", result->integer_layers, result->layers,
                plural(result->layers));
    if (!is_half(&result->options))
        text_printf(text, "; %.0f%% of the multiply-adds run on integer kernels",
                    PERCENT * result->integer_share);
    text_append(text, "\n");
    if (result->weights_only_layers > 0) {
        begin_line(text, "");
        text_printf(text, "%zu of them only store%s integer weights, and compute%s in float\n",
                    result->weights_only_layers, result->weights_only_layers == 1 ? "s" : "",
                    result->weights_only_layers == 1 ? "s" : "");
    }
    if (result->float_seconds <= 0)
        return;
    begin_line(text, "latency");
    text_printf(text, "%.3g ms, %.2f of the float model's %.3g ms (ONNX Runtime on this CPU)\n",
                MILLISECONDS * result->quantized_seconds,
                result->quantized_seconds / result->float_seconds,
                MILLISECONDS * result->float_seconds);
}

/* A layer is the best example of its reason. */
static void say_reason(Text *text, const FloatNodeList *nodes, const FloatNode *first)
{
    const FloatNode *example = first;
    size_t others = 0;
    for (const FloatNode *node = first + 1; node < nodes->items + nodes->count; node++) {
        if (!same_string(node->reason, first->reason))
            continue;
        others++;
        if (node->is_weighted && !example->is_weighted)
            example = node;
    }
    text_append_shortened(text, example->op_type, LONGEST_NAME);
    text_append(text, " '");
    text_append_shortened(text, example->node, LONGEST_NAME);
    text_printf(text, "' %s", example->why);
    if (others > 0)
        text_printf(text, " (and %zu more)", others);
    text_append(text, "\n");
}

static void say_float_nodes(Text *text, const FloatNodeList *nodes)
{
    Arena arena = {0};
    Table said = {0};
    for (size_t i = 0; i < nodes->count; i++) {
        const FloatNode *node = &nodes->items[i];
        if (table_get(&said, node->reason))
            continue;
        table_put(&said, &arena, node->reason, node);
        begin_line(text, i == 0 ? "in float" : "");
        say_reason(text, nodes, node);
    }
    text->failed |= arena.failed;
    arena_free(&arena);
}

void summary_text(Text *text, const QuantResult *result, const Settings *settings)
{
    text_append(text, "wrote ");
    text_append_printable(text, settings->output ? settings->output : "nothing");
    text_append(text, "\n");
    say_form(text, result);
    say_size(text, result);
    say_fidelity(text, result);
    say_trade(text, result);
    say_speed(text, result);
    say_float_nodes(text, &result->float_nodes);
    say_ports(text, &result->ports);
}

static void add_form(Json *json, json_t *root, const QuantOptions *options)
{
    json_add_string(json, root, "target", options->target->name);
    json_add_string(json, root, "form", options->form->name);
    json_add_string(json, root, "activations", element_name(options->activation));
    json_add_bool(json, root, "symmetric", options->symmetric);
    json_add_bool(json, root, "per_channel", !options->per_tensor && !is_half(options));
    json_add_bool(json, root, "dynamic", is_dynamic(options));
    json_add_string(json, root, "method",
                    !options->form->needs_statistics ? NULL : method_name(options->method));
}

static void add_trade(Json *json, json_t *list, const TradeTable *trade)
{
    for (const TradeRow *row = trade->items; row < trade->items + trade->count; row++) {
        json_t *entry = json_add_object(json, list, NULL);
        json_add_int(json, entry, "float_layers", (int64_t)row->float_layers);
        json_add_real(json, entry, "fidelity", row->fidelity);
        json_add_int(json, entry, "bytes", (int64_t)row->bytes);
        json_add_real(json, entry, "integer_share", row->integer_share);
        json_add_bool(json, entry, "chosen", row->is_chosen);
    }
}

static void add_labels(Json *json, json_t *root, const LabelScores *labels)
{
    if (labels->objects == 0) {
        json_add_null(json, root, "map50_95");
        return;
    }
    json_t *object = json_add_object(json, root, "map50_95");
    json_add_real(json, object, "float", labels->precision[REFERENCE].map50_95);
    json_add_real(json, object, "quantized", labels->precision[CANDIDATE].map50_95);
    json_add_int(json, object, "labels", (int64_t)labels->objects);
}

static void add_measurements(Json *json, json_t *root, const QuantResult *result)
{
    json_add_string(json, root, "outcome", outcome_name(result->verdict.outcome));
    add_trade(json, json_add_array(json, root, "recovery"), &result->trade);
    add_labels(json, root, &result->fidelity.labels);
    if (!result->is_verified) {
        json_add_null(json, root, "fidelity");
        json_add_null(json, root, "latency_ms");
        return;
    }
    json_t *fidelity = json_add_object(json, root, "fidelity");
    json_add_verdict(json, fidelity, &result->fidelity, &result->verdict);
    json_add_bool(json, fidelity, "held_out", result->is_held_out);
    json_add_bool(json, fidelity, "whole_model", !result->is_partly_run);
    json_add_real(json, fidelity, "before_recovery", result->first_fidelity);

    json_t *latency = json_add_object(json, root, "latency_ms");
    json_add_real(json, latency, "float", MILLISECONDS * result->float_seconds);
    json_add_real(json, latency, "quantized", MILLISECONDS * result->quantized_seconds);
}

static void add_layers(Json *json, json_t *root, const QuantResult *result)
{
    json_t *layers = json_add_object(json, root, "layers");
    json_add_int(json, layers, "total", (int64_t)result->layers);
    json_add_int(json, layers, "quantized", (int64_t)result->integer_layers);
    json_add_int(json, layers, "dynamic", (int64_t)result->dynamic_layers);
    json_add_int(json, layers, "weights_only", (int64_t)result->weights_only_layers);
    json_add_int(json, layers, "equalized", (int64_t)result->equalized_layers);
    json_add_int(json, layers, "recovered", (int64_t)result->recovered_layers);
    json_add_real(json, root, "integer_share", result->integer_share);

    json_t *nodes = json_add_array(json, root, "float_nodes");
    for (size_t i = 0; i < result->float_nodes.count; i++) {
        const FloatNode *node = &result->float_nodes.items[i];
        json_t *entry = json_add_object(json, nodes, NULL);
        json_add_string(json, entry, "node", node->node);
        json_add_string(json, entry, "op_type", node->op_type);
        json_add_string(json, entry, "reason", node->reason);
        json_add_string(json, entry, "message", node->why);
    }
}

static json_t *begin_document(Json *json, size_t samples, const Settings *settings)
{
    json_t *root = json_versioned_root(json);
    json_add_string(json, root, "model", settings->model);
    json_add_string(json, root, "output", settings->output);
    json_add_string(json, root, "statistics", settings->save_stats);
    json_add_int(json, root, "calibration_samples", (int64_t)samples);
    return root;
}

Status summary_json(Text *text, const QuantResult *result, const Settings *settings, Error *error)
{
    Json json = {0};
    json_t *root = begin_document(&json, result->calibration_samples, settings);
    add_form(&json, root, &result->options);
    json_t *bytes = json_add_object(&json, root, "bytes");
    json_add_int(&json, bytes, "float", (int64_t)result->float_bytes);
    json_add_int(&json, bytes, "quantized", (int64_t)result->quantized_bytes);
    add_measurements(&json, root, result);
    add_layers(&json, root, result);
    json_add_ports(&json, json_add_object(&json, root, "ports"), &result->ports);
    json_add_strings(&json, root, "warnings", result->warnings);
    return json_finish(text, &json, error);
}

Status summary_of_statistics(Text *text, size_t samples, const Settings *settings, Error *error)
{
    if (settings->format == FORMAT_JSON) {
        Json json = {0};
        begin_document(&json, samples, settings);
        return json_finish(text, &json, error);
    }
    text_append(text, "wrote ");
    text_append_printable(text, settings->save_stats);
    text_printf(text, ": statistics of %zu sample%s", samples, plural(samples));
    if (settings->shard.count)
        text_printf(text, ", shard %zu/%zu", settings->shard.index, settings->shard.count);
    text_append(text, "\n");
    return STATUS_OK;
}
