/* The survey as JSON. The manual page describes the fields. */
#include "base/json.h"

#include "ir/query.h"
#include "tools/shapes/print.h"

typedef struct {
    Json json;
    Arena *arena;
    const Survey *survey;
    const Facts *facts;
} Writer;

static const char *const class_names[CLASS_COUNT] = {"static", "formula", "data_dependent", "open",
                                                     "unknown"};

static void add_size(Writer *writer, json_t *parent, const char *key, const Expr *size)
{
    int64_t number;
    if (!size)
        json_add_null(&writer->json, parent, key);
    else if (expr_number(&number, size))
        json_add_int(&writer->json, parent, key, number);
    else
        json_add_string(&writer->json, parent, key,
                        expr_input_name(size) ? expr_input_name(size)
                                              : expr_string(writer->arena, size));
}

static void add_sizes(Writer *writer, json_t *parent, const char *key, const Expr *const *sizes,
                      size_t count)
{
    json_t *list = json_add_array(&writer->json, parent, key);
    for (size_t i = 0; i < count; i++)
        add_size(writer, list, NULL, sizes[i]);
}

static json_t *add_tensor(Writer *writer, json_t *list, const Value *value)
{
    Json *json = &writer->json;
    const Fact *fact = fact_of(writer->facts, value);
    json_t *object = json_add_object(json, list, NULL);
    json_add_string(json, object, "name", value->name);
    const char *type = fact->element ? element_name(fact->element) : NULL;
    if (fact->kind != TYPE_TENSOR && fact->kind != TYPE_UNKNOWN)
        type = fact_words(writer->arena, fact);
    json_add_string(json, object, "type", type);
    if (fact->has_rank)
        add_sizes(writer, object, "shape", fact->dims, fact->rank);
    else
        json_add_null(json, object, "shape");
    json_add_string(json, object, "class", class_names[fact_shape_class(fact)]);
    size_t count;
    if (fact->elements && fact_static_count(&count, fact))
        add_sizes(writer, object, "elements", fact->elements, count);
    return object;
}

static json_t *add_node(Writer *writer, json_t *list, const Node *node)
{
    json_t *object = json_add_object(&writer->json, list, NULL);
    json_add_string(&writer->json, object, "node", node_label(node));
    json_add_string(&writer->json, object, "operator", node->op_type);
    return object;
}

static void add_model(Writer *writer, json_t *root, const Model *model)
{
    Json *json = &writer->json;
    json_add_string(json, root, "path", model->path);
    json_add_int(json, root, "ir_version", model->ir_version);
    json_t *opsets = json_add_array(json, root, "opsets");
    for (size_t i = 0; i < model->opsets.count; i++) {
        json_t *opset = json_add_object(json, opsets, NULL);
        json_add_string(json, opset, "domain", model->opsets.items[i].domain);
        json_add_int(json, opset, "version", model->opsets.items[i].version);
    }
    json_t *metadata = json_add_array(json, root, "metadata");
    for (size_t i = 0; i < model->metadata.count; i++) {
        json_t *entry = json_add_object(json, metadata, NULL);
        json_add_string(json, entry, "key", model->metadata.items[i].key);
        json_add_string(json, entry, "value", model->metadata.items[i].value);
    }
    json_t *inputs = json_add_array(json, root, "inputs");
    for (size_t i = 0; i < model->graph->inputs.count; i++) {
        if (!model->graph->inputs.items[i].value->initializer)
            add_tensor(writer, inputs, model->graph->inputs.items[i].value);
    }
    json_t *outputs = json_add_array(json, root, "outputs");
    for (size_t i = 0; i < model->graph->outputs.count; i++)
        add_tensor(writer, outputs, model->graph->outputs.items[i].value);
}

static void add_bindings(Writer *writer, json_t *parent, const Bindings *bindings)
{
    json_t *list = json_add_array(&writer->json, parent, "sizes");
    for (size_t i = 0; i < bindings->list.count; i++) {
        json_t *entry = json_add_object(&writer->json, list, NULL);
        add_size(writer, entry, "name", bindings->list.items[i].symbol);
        json_add_int(&writer->json, entry, "value", bindings->list.items[i].value);
    }
}

static void add_count(Json *json, json_t *parent, const char *key, double count)
{
    json_add_int(json, parent, key, count < (double)INT64_MAX ? (int64_t)count : INT64_MAX);
}

static void add_totals(Writer *writer, json_t *root)
{
    Json *json = &writer->json;
    const Survey *survey = writer->survey;
    json_t *cost = json_add_object(json, root, "cost");
    add_bindings(writer, cost, &survey->example);
    add_count(json, cost, "parameters", (double)survey->cost.parameters);
    add_count(json, cost, "parameter_bytes", (double)survey->cost.parameter_bytes);
    add_count(json, cost, "multiply_adds", survey->cost.multiply_adds);
    add_count(json, cost, "peak_activation_bytes", survey->cost.peak_bytes);
    json_add_bool(json, cost, "complete",
                  survey->cost.has_all_multiply_adds && survey->cost.has_all_bytes);
    json_t *tensors = json_add_object(json, root, "tensors");
    for (size_t class = 0; class < CLASS_COUNT; class ++)
        json_add_int(json, tensors, class_names[class], (int64_t)survey->classes[class]);
    json_t *sizes = json_add_array(json, root, "data_sizes");
    for (size_t i = 0; i < survey->data_sizes.count; i++) {
        const DataSize *size = &survey->data_sizes.items[i];
        json_t *entry = add_node(writer, sizes, size->node);
        add_size(writer, entry, "name", size->symbol);
        json_add_bool(json, entry, "may_be_zero", expr_least(size->symbol) <= 0);
        add_size(writer, entry, "most", symbol_most(size->symbol));
    }
}

static void add_conditions(Writer *writer, json_t *root, const Notes *notes)
{
    static const char *const kinds[] = {[CONDITION_FIXED] = "fixed",
                                        [CONDITION_MULTIPLE] = "multiple",
                                        [CONDITION_RANGE] = "range",
                                        [CONDITION_RELATION] = "relation"};
    Json *json = &writer->json;
    json_t *list = json_add_array(json, root, "conditions");
    for (size_t i = 0; i < notes->conditions.count; i++) {
        const Condition *condition = &notes->conditions.items[i];
        json_t *entry = add_node(writer, list, condition->node);
        json_add_string(json, entry, "kind", kinds[condition->kind]);
        add_size(writer, entry, "size", condition->size);
        if (condition->kind == CONDITION_FIXED || condition->kind == CONDITION_MULTIPLE)
            json_add_int(json, entry, "number", condition->number);
        json_add_string(json, entry, "message", condition->message);
    }
}

static void add_operand(Writer *writer, json_t *list, Place place)
{
    Json *json = &writer->json;
    json_t *operand = add_tensor(writer, list, place.value);
    if (place.axis == WHOLE_SHAPE)
        json_add_null(json, operand, "axis");
    else
        json_add_int(json, operand, "axis", (int64_t)place.axis);
    json_t *path = json_add_array(json, operand, "path");
    Arena scratch = {0};
    Trace trace = facts_trace(&scratch, writer->facts, place);
    for (size_t i = 0; i < trace.count; i++) {
        const Value *value = trace.items[i].place.value;
        json_t *step = add_tensor(writer, path, value);
        json_add_string(json, step, "node", value->producer ? node_label(value->producer) : NULL);
        add_size(writer, step, "size", trace.items[i].size);
    }
    json->failed |= scratch.failed;
    arena_free(&scratch);
}

static void add_conflicts(Writer *writer, json_t *root, const Notes *notes)
{
    /* A path can be as long as the model, and a model can hold as many conflicts. */
    enum { MOST_TRACED = 100 };
    Json *json = &writer->json;
    json_t *list = json_add_array(json, root, "conflicts");
    for (size_t i = 0; i < notes->conflicts.count; i++) {
        const Conflict *conflict = &notes->conflicts.items[i];
        json_t *entry = add_node(writer, list, conflict->node);
        json_add_string(json, entry, "message", conflict->message);
        json_add_bool(json, entry, "certain", !conflict->in_branch);
        json_t *operands = json_add_array(json, entry, "operands");
        for (size_t side = 0; side < COUNT_OF(conflict->places) && i < MOST_TRACED; side++) {
            if (conflict->places[side].value)
                add_operand(writer, operands, conflict->places[side]);
        }
    }
}

static void add_losses_and_claims(Writer *writer, json_t *root, const Notes *notes)
{
    Json *json = &writer->json;
    json_t *losses = json_add_array(json, root, "losses");
    for (size_t i = 0; i < notes->losses.count; i++) {
        const Loss *loss = &notes->losses.items[i];
        json_t *entry = add_node(writer, losses, loss->node);
        json_add_bool(json, entry, "unknown_operator", loss->is_unknown_operator);
        json_add_int(json, entry, "tensors", (int64_t)loss->values);
    }
    json_t *declarations = json_add_array(json, root, "declarations");
    for (size_t i = 0; i < notes->claims.count; i++) {
        const Claim *claim = &notes->claims.items[i];
        json_t *entry = add_tensor(writer, declarations, claim->value);
        json_add_string(json, entry, "kind", claim_kind_name(claim->kind));
        json_add_string(json, entry, "declared", type_words(writer->arena, claim->declared));
    }
}

static void add_check(Writer *writer, json_t *root, const CheckedRun *run)
{
    Json *json = &writer->json;
    if (!run) {
        json_add_null(json, root, "check");
        return;
    }
    const ShapeCheck *check = &run->result;
    json_t *object = json_add_object(json, root, "check");
    json_add_bool(json, object, "passed", check->mismatches.count == 0);
    json_add_string(json, object, "runtime", run->runtime_version);
    json_add_int(json, object, "runs", (int64_t)check->runs);
    json_add_int(json, object, "compared", (int64_t)check->compared);
    add_bindings(writer, object, &check->sizes);
    json_t *list = json_add_array(json, object, "mismatches");
    for (size_t i = 0; i < check->mismatches.count; i++) {
        const Mismatch *mismatch = &check->mismatches.items[i];
        json_add_string(json, add_tensor(writer, list, mismatch->value), "actual",
                        mismatch->actual);
    }
}

static void add_rows(Writer *writer, json_t *root, const NodeList *rows)
{
    Json *json = &writer->json;
    json_t *list = json_add_array(json, root, "nodes");
    for (size_t i = 0; i < rows->count; i++) {
        const Node *node = rows->items[i];
        json_t *entry = add_node(writer, list, node);
        json_add_string(json, entry, "graph", node->graph->owner ? node->graph->name : "main");
        add_size(writer, entry, "multiply_adds", node_multiply_adds(writer->facts, node));
        json_t *outputs = json_add_array(json, entry, "outputs");
        for (size_t k = 0; k < node->output_count; k++) {
            if (node->outputs[k])
                add_tensor(writer, outputs, node->outputs[k]);
        }
    }
}

Status text_append_survey_json(Text *text, Arena *arena, const Survey *survey,
                               const CheckedRun *run, Error *error)
{
    Writer writer = {.arena = arena, .survey = survey, .facts = survey->facts};
    const Notes *notes = facts_notes(survey->facts);
    json_t *root = json_versioned_root(&writer.json);
    add_model(&writer, root, survey->model);
    add_totals(&writer, root);
    add_conditions(&writer, root, notes);
    add_conflicts(&writer, root, notes);
    add_losses_and_claims(&writer, root, notes);
    add_check(&writer, root, run);
    add_rows(&writer, root, &survey->rows);
    return json_finish(text, &writer.json, error);
}
