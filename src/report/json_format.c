#include "report/formats.h"

void json_report_start(Report *report)
{
    if (!report->json.root)
        report->entries =
            json_add_array(&report->json, json_versioned_root(&report->json), "models");
}

void json_add_place(Json *json, json_t *object, const Finding *finding)
{
    Arena arena = {0};
    json_add_string(json, object, "graph", graph_location(&arena, finding->graph));
    json->failed |= arena.failed;
    arena_free(&arena);

    const Node *node = finding->node;
    json_add_string(json, object, "node", node && node->name[0] ? node->name : NULL);
    if (node && node->position >= 0)
        json_add_int(json, object, "node_index", node->position);
    else
        json_add_null(json, object, "node_index");
    json_add_string(json, object, "tensor", finding->tensor ? finding->tensor->name : NULL);
}

void json_add_fix(Json *json, json_t *object, const Finding *finding)
{
    if (!finding->fix) {
        json_add_null(json, object, "fix");
        return;
    }
    json_t *fix = json_add_object(json, object, "fix");
    json_add_bool(json, fix, "safe", finding->fix->is_safe);
    json_add_string(json, fix, "pass", finding->fix->pass);
    json_add_string(json, fix, "description", finding->fix->description);
}

static void add_finding(Json *json, json_t *findings, const Finding *finding)
{
    json_t *object = json_add_object(json, findings, NULL);
    json_add_string(json, object, "rule", finding->rule->name);
    json_add_string(json, object, "severity", severity_name(finding->severity));
    json_add_place(json, object, finding);
    json_add_string(json, object, "message", finding->message);
    json_add_strings(json, object, "details", finding->details);
    json_add_string(json, object, "consequence", finding->consequence);
    json_add_string(json, object, "help", finding->help);
    json_add_strings(json, object, "commands", finding->commands);
    json_add_fix(json, object, finding);
}

static json_t *add_model(Report *report, const char *path)
{
    json_t *model = json_add_object(&report->json, report->entries, NULL);
    json_add_string(&report->json, model, "path", path);
    return model;
}

void json_report_add(Report *report, const char *path, const LintResult *result)
{
    json_t *findings = json_add_array(&report->json, add_model(report, path), "findings");
    for (size_t i = 0; i < result->findings.count; i++)
        add_finding(&report->json, findings, result->findings.items[i]);
}

void json_report_add_failure(Report *report, const char *path, const Error *failure)
{
    json_t *model = add_model(report, path);
    json_add_string(&report->json, model, "error", failure->message);
    json_add_array(&report->json, model, "findings");
}
