/* The summary as JSON. The manual page describes the fields. */
#include "base/json.h"

#include "tools/prune/summary.h"

static void add_size(Json *json, json_t *object, const ModelSize *size)
{
    json_add_int(json, object, "nodes", (int64_t)size->nodes);
    json_add_int(json, object, "initializers", (int64_t)size->initializers);
    json_add_int(json, object, "bytes", (int64_t)size->bytes);
}

static void add_changes(Json *json, json_t *list, const ChangeLog *log)
{
    for (size_t i = 0; i < log->changes.count; i++) {
        json_t *object = json_add_object(json, list, NULL);
        json_add_string(json, object, "pass", log->changes.items[i].pass->name);
        json_add_string(json, object, "message", log->changes.items[i].text);
    }
}

static void add_verification(Json *json, json_t *object, const Summary *summary)
{
    const Verification *result = &summary->verification;
    json_add_bool(json, object, "passed", verdict_accepts(&result->verdict));
    json_add_string(json, object, "outcome", outcome_name(result->verdict.outcome));
    json_add_string(json, object, "reason", result->verdict.reason);
    json_add_int(json, object, "samples", (int64_t)result->samples);
    json_add_bool(json, object, "random_data", summary->verified_on_noise);
    json_add_int(json, object, "outputs", (int64_t)result->outputs);
    json_add_real(json, object, "largest_difference", result->largest);
    json_add_string(json, object, "mismatch", result->mismatch);
    json_add_string(json, object, "optimizer_fault", result->optimizer_fault);
    json_add_strings(json, object, "always_empty", result->always_empty);
    json_add_strings(json, object, "not_compared", result->not_compared);
}

static void add_shape(Json *json, json_t *list, const Type *type)
{
    for (size_t axis = 0; axis < type->rank; axis++)
        if (type->dims[axis].has_value)
            json_add_int(json, list, NULL, type->dims[axis].value);
        else
            json_add_string(json, list, NULL, type->dims[axis].name);
}

static void add_cut(Json *json, json_t *list, const PortList *outputs)
{
    for (size_t i = 0; i < outputs->count; i++) {
        const Port *port = &outputs->items[i];
        const Node *node = port->value->producer;
        json_t *object = json_add_object(json, list, NULL);
        json_add_string(json, object, "tensor", port->value->name);
        json_add_string(json, object, "node", node && node->name[0] ? node->name : NULL);
        if (port->type && port->type->has_shape)
            add_shape(json, json_add_array(json, object, "shape"), port->type);
        else
            json_add_null(json, object, "shape");
    }
}

static void add_written(Json *json, json_t *object, const Summary *summary)
{
    const Settings *settings = summary->settings;
    json_add_string(json, object, "model", summary->is_written ? settings->output : NULL);
    json_add_string(json, object, "exclusions", summary->is_written ? settings->exclusions : NULL);
    json_add_string(json, object, "decoder", summary->is_written ? settings->decoder : NULL);
}

Status text_append_summary_json(Text *text, const Summary *summary, Error *error)
{
    Json json = {0};
    json_t *root = json_versioned_root(&json);
    json_add_string(&json, root, "model", summary->path);
    add_size(&json, json_add_object(&json, root, "before"), &summary->before);
    add_size(&json, json_add_object(&json, root, "after"), &summary->after);
    add_changes(&json, json_add_array(&json, root, "changes"), &summary->result->log);
    json_add_strings(&json, root, "warnings", summary->result->log.warnings);
    if (summary->is_verified)
        add_verification(&json, json_add_object(&json, root, "verification"), summary);
    else
        json_add_null(&json, root, "verification");
    if (summary->result->decoder)
        add_cut(&json, json_add_array(&json, root, "cut"), &summary->model->graph->outputs);
    else
        json_add_null(&json, root, "cut");
    add_written(&json, json_add_object(&json, root, "written"), summary);
    return json_finish(text, &json, error);
}
