#include "base/json.h"

#include "data/pixels.h"
#include "tools/cli/preprocessing.h"
#include "tools/cli/verdict.h"
#include "tools/quant/summary.h"

enum { MILLISECONDS = 1000 };

static void add_form(Json *json, json_t *root, const QuantOptions *options)
{
    json_add_string(json, root, "target", options->target->name);
    json_add_string(json, root, "form", options->form->name);
    json_add_string(json, root, "activations", element_name(options->activation));
    json_add_bool(json, root, "symmetric", options->symmetric);
    json_add_bool(json, root, "per_channel",
                  !options->per_tensor && form_has_integers(options->form));
    json_add_bool(json, root, "dynamic", options->form->precision == PRECISION_DYNAMIC);
    json_add_string(json, root, "method",
                    !options->form->needs_statistics ? NULL : method_name(options->method));
}

static void add_trade(Json *json, json_t *list, const TradeTable *trade)
{
    for (size_t i = 0; i < trade->count; i++) {
        const TradeRow *row = &trade->items[i];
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
    json_add_real(json, latency, "float", MILLISECONDS * result->latency.seconds[REFERENCE]);
    json_add_real(json, latency, "quantized", MILLISECONDS * result->latency.seconds[CANDIDATE]);
    json_add_real(json, latency, "speedup", result->latency.speedup);
    json_t *spread = json_add_array(json, latency, "spread");
    json_add_real(json, spread, NULL, result->latency.low);
    json_add_real(json, spread, NULL, result->latency.high);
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
        json_add_string(json, entry, "reason", float_reason_name(node->reason));
        json_add_string(json, entry, "message", float_reason_text(node->reason));
    }
}

static void add_warnings(Json *json, json_t *list, const QuantResult *result,
                         const Dataset *dataset)
{
    Arena arena = {0};
    const char *doubt = dataset_pixel_doubt(&arena, dataset);
    if (doubt)
        json_add_string(json, list, NULL, doubt);
    for (size_t i = 0; i < result->warnings.count; i++)
        json_add_string(json, list, NULL, result->warnings.items[i]);
    json->failed |= arena.failed;
    arena_free(&arena);
}

static json_t *begin_document(Json *json, size_t samples, const Settings *settings,
                              const Dataset *dataset)
{
    json_t *root = json_versioned_root(json);
    json_add_string(json, root, "model", settings->model);
    json_add_string(json, root, "output", settings->output);
    json_add_string(json, root, "statistics", settings->save_stats);
    json_add_int(json, root, "calibration_samples", (int64_t)samples);
    json_add_preprocessing(json, root, dataset);
    return root;
}

Status summary_json(Text *text, const QuantResult *result, const Settings *settings,
                    const Dataset *dataset, Error *error)
{
    Json json = {0};
    json_t *root = begin_document(&json, result->calibration_samples, settings, dataset);
    add_form(&json, root, &result->options);
    json_t *bytes = json_add_object(&json, root, "bytes");
    json_add_int(&json, bytes, "float", (int64_t)result->float_bytes);
    json_add_int(&json, bytes, "quantized", (int64_t)result->quantized_bytes);
    add_measurements(&json, root, result);
    add_layers(&json, root, result);
    json_add_ports(&json, json_add_object(&json, root, "ports"), &result->ports);
    add_warnings(&json, json_add_array(&json, root, "warnings"), result, dataset);
    return json_finish(text, &json, error);
}

Status summary_json_of_statistics(Text *text, size_t samples, const Settings *settings,
                                  const Dataset *dataset, Error *error)
{
    Json json = {0};
    begin_document(&json, samples, settings, dataset);
    return json_finish(text, &json, error);
}
