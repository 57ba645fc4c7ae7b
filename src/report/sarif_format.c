/*
 * SARIF 2.1.0. A model has no lines, so a result is placed by a logical location. It also names
 * line 1, without which code-scanning services refuse it.
 */
#include "ir/query.h"
#include "report/formats.h"
#include "report/prose.h"

static const char schema[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
static const char unreserved_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";

static void add_message(Json *json, json_t *parent, const char *key, const char *text)
{
    json_add_string(json, json_add_object(json, parent, key), "text", text);
}

/* Frees the text. */
static void add_text(Json *json, json_t *parent, const char *key, Text *text)
{
    json_add_string(json, parent, key, text_string(text));
    json->failed |= text->failed;
    text_free(text);
}

static void add_rule(Json *json, json_t *rules, const Rule *rule)
{
    json_t *object = json_add_object(json, rules, NULL);
    json_add_string(json, object, "id", rule->name);
    add_message(json, object, "shortDescription", rule->summary);
    add_message(json, object, "fullDescription", rule->detects);
    Text help = {0};
    text_printf(&help, "%s\n\n%s", rule->harm, rule->remedy);
    add_text(json, json_add_object(json, object, "help"), "text", &help);
    json_add_string(json, json_add_object(json, object, "defaultConfiguration"), "level",
                    severity_name(rule->severity));
}

void sarif_report_start(Report *report)
{
    Json *json = &report->json;
    if (json->root)
        return;
    json_add_string(json, json_root(json), "$schema", schema);
    json_add_string(json, json->root, "version", "2.1.0");
    json_t *run = json_add_object(json, json_add_array(json, json->root, "runs"), NULL);

    json_t *driver = json_add_object(json, json_add_object(json, run, "tool"), "driver");
    json_add_string(json, driver, "name", "onnx-lint");
    json_add_string(json, driver, "version", PACKAGE_VERSION);
    json_t *rules = json_add_array(json, driver, "rules");
    for (size_t i = 0; rule_at(i); i++)
        add_rule(json, rules, rule_at(i));

    report->invocation = json_add_object(json, json_add_array(json, run, "invocations"), NULL);
    json_add_bool(json, report->invocation, "executionSuccessful", true);
    json_add_array(json, report->invocation, "toolExecutionNotifications");
    report->entries = json_add_array(json, run, "results");
}

static json_t *add_location(Json *json, json_t *parent, const char *path)
{
    Text uri = {0};
    if (path[0] == '/')
        text_append(&uri, "file://");
    for (const char *at = strncmp(path, "./", 2) == 0 ? path + 2 : path; *at; at++)
        text_printf(&uri, strchr(unreserved_characters, *at) ? "%c" : "%%%02X", (uint8_t)*at);

    json_t *location = json_add_object(json, json_add_array(json, parent, "locations"), NULL);
    json_t *physical = json_add_object(json, location, "physicalLocation");
    add_text(json, json_add_object(json, physical, "artifactLocation"), "uri", &uri);
    json_add_int(json, json_add_object(json, physical, "region"), "startLine", 1);
    return location;
}

static const char *subject_of(const Finding *finding)
{
    if (finding->node)
        return node_label(finding->node);
    return finding->tensor ? finding->tensor->name : "";
}

/* Counts the findings of one rule in one place. */
typedef struct {
    Arena arena;
    Table counts;
} Places;

static size_t count_place(Places *places, const char *place)
{
    size_t *count = table_get(&places->counts, place);
    if (!count) {
        count = ARENA_NEW(&places->arena, size_t);
        table_put(&places->counts, &places->arena, place, count);
    }
    return count ? ++*count : 0;
}

/*
 * All results share line 1, so this is what tells them apart from one commit to the next. GitHub
 * reads only primaryLocationLineHash.
 */
static void add_identity(Json *json, Places *places, json_t *result, json_t *location,
                         const Finding *finding)
{
    Arena *arena = &places->arena;
    const char *subject = subject_of(finding);
    const char *name = arena_printf(arena, "%s%s%s", graph_location(arena, finding->graph),
                                    subject[0] ? "::" : "", subject);
    json_t *logical =
        json_add_object(json, json_add_array(json, location, "logicalLocations"), NULL);
    json_add_string(json, logical, "fullyQualifiedName", name);

    const char *place =
        arena_printf(arena, "%s::%s", name, finding->tensor ? finding->tensor->name : "");
    const char *key = arena_printf(arena, "%s::%s", finding->rule->name, place);
    json_t *fingerprints = json_add_object(json, result, "partialFingerprints");
    json_add_string(json, fingerprints, "place/v1", place);
    json_add_string(json, fingerprints, "primaryLocationLineHash",
                    arena_printf(arena, "%s:%zu", key, count_place(places, key)));
}

/* In a message, braces mark a placeholder and brackets a link, so a model's own are escaped. */
static void add_literal_message(Json *json, json_t *parent, const char *string)
{
    Text escaped = {0};
    for (const char *at = string; *at; at++) {
        if (*at == '{' || *at == '}')
            text_append_bytes(&escaped, at, 1);
        else if (*at == ']' && at[1] == '(')
            text_append(&escaped, "\\");
        text_append_bytes(&escaped, at, 1);
    }
    add_text(json, json_add_object(json, parent, "message"), "text", &escaped);
}

static void add_explanation(Json *json, json_t *result, const Finding *finding)
{
    Text text = {0};
    text_printf(&text, "%s.\n", finding->message);
    text_append_columns(&text, finding->details.items, finding->details.count, "");
    if (finding->consequence)
        text_printf(&text, "%s\n", finding->consequence);
    if (finding->help)
        text_printf(&text, "%s\n", finding->help);
    text_append_columns(&text, finding->commands.items, finding->commands.count, "Run: ");
    text_truncate(&text, text.length - 1);
    add_literal_message(json, result, text_string(&text));
    json->failed |= text.failed;
    text_free(&text);
}

static int64_t rule_index(const Rule *rule)
{
    size_t index = 0;
    while (rule_at(index) && rule_at(index) != rule)
        index++;
    return (int64_t)index;
}

void sarif_report_add(Report *report, const char *path, const LintResult *result)
{
    Json *json = &report->json;
    Places places = {0};
    for (size_t i = 0; i < result->findings.count; i++) {
        const Finding *finding = result->findings.items[i];
        json_t *entry = json_add_object(json, report->entries, NULL);
        json_add_string(json, entry, "ruleId", finding->rule->name);
        json_add_int(json, entry, "ruleIndex", rule_index(finding->rule));
        json_add_string(json, entry, "level", severity_name(finding->severity));
        add_explanation(json, entry, finding);
        add_identity(json, &places, entry, add_location(json, entry, path), finding);
        json_t *properties = json_add_object(json, entry, "properties");
        json_add_place(json, properties, finding);
        json_add_fix(json, properties, finding);
    }
    json->failed |= places.arena.failed;
    arena_free(&places.arena);
}

void sarif_report_add_failure(Report *report, const char *path, const Error *failure)
{
    Json *json = &report->json;
    json_add_bool(json, report->invocation, "executionSuccessful", false);
    json_t *notifications = json_object_get(report->invocation, "toolExecutionNotifications");
    json_t *notification = json_add_object(json, notifications, NULL);
    json_add_string(json, notification, "level", "error");
    add_literal_message(json, notification, failure->message);
    add_location(json, notification, path);
}
