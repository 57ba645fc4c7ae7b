#include "base/json.h"

#include "tools/cli/preprocessing.h"
#include "tools/cli/verdict.h"
#include "tools/diff/print.h"

static const char *unless_empty(const char *string)
{
    return string[0] ? string : NULL;
}

static void add_side(Json *json, json_t *object, const Diff *diff, size_t which)
{
    const DiffSide *side = which == REFERENCE ? &diff->reference : &diff->candidate;
    json_add_string(json, object, "path", side->path);
    json_add_int(json, object, "bytes", (int64_t)side->bytes);
    json_add_real(json, object, "latency_ms", diff->latency.seconds[which] * 1e3);
    if (diff->fidelity.pictures.count > 0)
        json_add_int(json, object, "detections", (int64_t)side->detections);
    else
        json_add_null(json, object, "detections");
    if (diff->labels > 0) {
        json_add_real(json, object, "map50", side->precision.map50);
        json_add_real(json, object, "map50_95", side->precision.map50_95);
    } else {
        json_add_null(json, object, "map50");
        json_add_null(json, object, "map50_95");
    }
}

static void add_fidelity(Json *json, json_t *object, const Diff *diff)
{
    const Fidelity *fidelity = &diff->fidelity;
    const Score *first = fidelity->scores.count > 0 ? fidelity->scores.items : NULL;
    json_add_verdict(json, object, fidelity, &diff->verdict);
    json_add_bool(json, object, "detects_nothing",
                  first && first->metric->finds_objects && first->total.evidence == 0);
}

static void add_tensor_error(Json *json, json_t *object, const char *part,
                             const TensorError *measured)
{
    json_add_string(json, object, "part", unless_empty(part));
    json_add_real(json, object, "relative_error", tensor_error_relative(measured));
    json_add_real(json, object, "sqnr_db", tensor_error_decibels(measured));
    json_add_real(json, object, "largest_difference", measured->largest);
    json_add_real(json, object, "cosine", tensor_error_cosine(measured));
    json_add_int(json, object, "elements", (int64_t)measured->count);
    json_add_int(json, object, "non_finite_mismatches", (int64_t)measured->unmatched);
    json_add_int(json, object, "shape_mismatches", (int64_t)measured->misshapen);
}

static void add_layer(Json *json, json_t *object, const LayerError *layer)
{
    json_add_string(json, object, "tensor", layer->tensor);
    json_add_string(json, object, "node", layer->node);
    json_add_string(json, object, "operator", layer->op_type);
    json_add_string(json, object, "twin", layer->match);
    add_tensor_error(json, object, layer->part, &layer->error);
    json_add_real(json, object, "lost_db", layer->drop);
    json_add_real(json, object, "passed_on_db", layer->passed_on);
}

static void add_layer_or_null(Json *json, json_t *parent, const char *key, const LayerError *layer)
{
    if (layer)
        add_layer(json, json_add_object(json, parent, key), layer);
    else
        json_add_null(json, parent, key);
}

static void add_decay(Json *json, json_t *parent, const Decay *decay)
{
    if (decay->steps == 0) {
        json_add_null(json, parent, "decay");
        return;
    }
    json_t *object = json_add_object(json, parent, "decay");
    json_add_int(json, object, "steps", (int64_t)decay->steps);
    for (size_t i = 0; i < DECAY_LANDMARKS; i++) {
        Landmark landmark = decay_landmark(decay, i);
        add_layer(json, json_add_object(json, object, landmark.name), landmark.layer);
    }
}

static void add_layers(Json *json, json_t *object, const LayerComparison *comparison)
{
    json_add_int(json, object, "samples", (int64_t)comparison->samples);
    json_add_int(json, object, "unmatched", (int64_t)comparison->unmatched);
    add_layer_or_null(json, object, "jump", comparison->jump);
    add_decay(json, object, &comparison->decay);
    add_layer_or_null(json, object, "worst", comparison->worst);
    json_t *tensors = json_add_array(json, object, "tensors");
    for (size_t i = 0; i < comparison->layers.count; i++)
        add_layer(json, json_add_object(json, tensors, NULL), &comparison->layers.items[i]);
}

static void add_data(Json *json, json_t *object, const Diff *diff, const Dataset *dataset)
{
    Arena arena = {0};
    json_add_string(json, object, "preprocessing", dataset_preprocessing(dataset));
    json_add_int(json, object, "labels", (int64_t)diff->labels);
    json_add_strings(json, object, "skipped", dataset_skipped(&arena, dataset));
    json->failed |= arena.failed;
    arena_free(&arena);
}

Status text_append_diff_json(Text *text, const Diff *diff, const Dataset *dataset, Error *error)
{
    Json json = {0};
    json_t *root = json_versioned_root(&json);
    add_side(&json, json_add_object(&json, root, "a"), diff, REFERENCE);
    add_side(&json, json_add_object(&json, root, "b"), diff, CANDIDATE);
    add_data(&json, json_add_object(&json, root, "data"), diff, dataset);
    json_add_preprocessing(&json, root, dataset);
    add_fidelity(&json, json_add_object(&json, root, "fidelity"), diff);
    json_t *outputs = json_add_array(&json, root, "outputs");
    for (size_t i = 0; i < diff->fidelity.parts.count; i++) {
        const PartError *part = &diff->fidelity.parts.items[i];
        json_t *object = json_add_object(&json, outputs, NULL);
        json_add_string(&json, object, "output", part->output);
        add_tensor_error(&json, object, part->part, &part->error);
    }
    json_add_strings(&json, root, "unpaired_outputs", diff->unpaired);
    if (diff->has_layers)
        add_layers(&json, json_add_object(&json, root, "layers"), &diff->layers);
    else
        json_add_null(&json, root, "layers");
    return json_finish(text, &json, error);
}
