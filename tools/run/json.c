#include "base/json.h"

#include "ir/query.h"
#include "tools/run/report.h"

static void add_tensor(Json *json, json_t *list, const char *name, const TensorSummary *summary)
{
    json_t *object = json_add_object(json, list, NULL);
    bool is_read = summary->sightings > 0 && summary->type != ELEMENT_UNDEFINED;
    json_add_string(json, object, "name", name);
    json_add_string(json, object, "type", is_read ? element_name(summary->type) : NULL);
    if (is_read) {
        json_t *shape = json_add_array(json, object, "shape");
        for (size_t axis = 0; axis < summary->rank; axis++)
            json_add_int(json, shape, NULL, summary->dims[axis]);
    } else {
        json_add_null(json, object, "shape");
    }
    json_add_bool(json, object, "shape_varies", summary->shape_varies);
    if (is_read && summary_has_range(summary)) {
        json_add_real(json, object, "min", summary->low);
        json_add_real(json, object, "max", summary->high);
    } else {
        json_add_null(json, object, "min");
        json_add_null(json, object, "max");
    }
    json_add_int(json, object, "nans", (int64_t)summary->nans);
    json_add_int(json, object, "infinities",
                 (int64_t)(summary->positive_infinities + summary->negative_infinities));
}

static void add_owners(Json *json, json_t *list, Arena *arena, const Origin *origin)
{
    NodeList owners = origin_owners(arena, origin);
    for (size_t depth = 0; depth < owners.count; depth++) {
        const Node *owner = owners.items[depth];
        json_t *object = json_add_object(json, list, NULL);
        json_add_string(json, object, "node", node_label(owner));
        json_add_string(json, object, "operator", owner->op_type);
        if (node_iterates(owner) && origin->is_traced)
            json_add_int(json, object, "iteration", (int64_t)origin->iterations[depth]);
        else
            json_add_null(json, object, "iteration");
    }
}

static void add_fault(Json *json, json_t *object, Arena *arena, const RunReport *report)
{
    const Symptom *symptom = &report->diagnosis->inspection.symptom;
    const Origin *origin = &report->diagnosis->origin;
    const Node *node = origin->node;
    json_add_string(json, object, "kind", fault_kind_name(symptom->kind));
    json_add_string(json, object, "node", node ? node_label(node) : NULL);
    json_add_string(json, object, "sample", report_failing_sample(report));
    json_add_string(json, object, "message", symptom->message);
    json_add_string(json, object, "operator", node ? node->op_type : NULL);
    json_add_string(json, object, "input", origin->source ? origin->source->name : NULL);
    json_add_bool(json, object, "timed_out", symptom->is_hang);
    json_add_bool(json, object, "needs_optimizer", report->diagnosis->needs_optimizer);
    add_owners(json, json_add_array(json, object, "inside"), arena, origin);
    json_t *inputs = json_add_array(json, object, "inputs");
    for (size_t i = 0; node && i < node->input_count; i++)
        if (node->inputs[i])
            add_tensor(json, inputs, node->inputs[i]->name, &origin->inputs[i]);
}

static void add_work(Json *json, json_t *list, const TimedWorkList *works)
{
    for (size_t i = 0; i < works->count; i++) {
        const TimedWork *work = &works->items[i];
        json_t *object = json_add_object(json, list, NULL);
        if (work->node)
            json_add_string(json, object, "node", work->node);
        else
            json_add_int(json, object, "count", (int64_t)work->count);
        json_add_string(json, object, "operator", work->op_type);
        json_add_string(json, object, "kind", work_kind_name(work->kind));
        json_add_real(json, object, "ms", work->seconds * 1e3);
    }
}

static void add_profile(Json *json, json_t *object, Arena *arena, const Profile *profile)
{
    json_add_int(json, object, "runs", (int64_t)profile->runs);
    json_add_real(json, object, "total_ms", profile->seconds * 1e3);
    for (size_t kind = 0; kind < WORK_KIND_COUNT; kind++)
        json_add_real(json, object, arena_printf(arena, "%s_ms", work_kind_name((WorkKind)kind)),
                      profile->kind_seconds[kind] * 1e3);
    add_work(json, json_add_array(json, object, "operators"), &profile->operators);
    add_work(json, json_add_array(json, object, "nodes"), &profile->nodes);
}

Status text_append_run_json(Text *text, Arena *arena, const RunReport *report, Error *error)
{
    const Inspection *inspection = &report->diagnosis->inspection;
    const Extraction *extraction = report->extraction;
    const PortList *ports = &report->model->graph->outputs;
    Json json = {0};
    json_t *root = json_versioned_root(&json);
    json_add_string(&json, root, "path", report->model->path);
    json_add_string(&json, root, "runtime", report->runtime_version);
    json_t *data = json_add_object(&json, root, "data");
    json_add_string(&json, data, "preprocessing", dataset_preprocessing(report->dataset));
    json_add_strings(&json, data, "skipped", dataset_skipped(arena, report->dataset));
    json_add_int(&json, root, "samples", (int64_t)inspection->samples);
    json_add_int(&json, root, "compared", (int64_t)inspection->compared);
    json_t *outputs = json_add_array(&json, root, "outputs");
    for (size_t i = 0; i < ports->count; i++)
        add_tensor(&json, outputs, ports->items[i].value->name, &inspection->outputs[i]);
    json_t *tensors = json_add_array(&json, root, "tensors");
    for (size_t i = 0; i < extraction->tensors.count; i++)
        add_tensor(&json, tensors, extraction->tensors.items[i].name,
                   &extraction->tensors.items[i].summary);
    json_add_strings(&json, root, "saved", extraction->files);
    if (inspection->symptom.kind != FAULT_NONE)
        add_fault(&json, json_add_object(&json, root, "fault"), arena, report);
    else
        json_add_null(&json, root, "fault");
    if (report->profile)
        add_profile(&json, json_add_object(&json, root, "profile"), arena, report->profile);
    else
        json_add_null(&json, root, "profile");
    json_add_strings(&json, root, "commands", report->commands);
    json.failed |= arena->failed;
    return json_finish(text, &json, error);
}
