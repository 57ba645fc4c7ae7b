#include "analysis/ir_version.h"

#include "infer/op.h"
#include "io/field_versions.h"

enum { IR_WITH_MAPS = 6, IR_WITH_OPTIONALS = 8, IR_WITH_FUNCTIONS = 8 };

/* The IR version that came with each version of ai.onnx.ml. */
static const int64_t classical_releases[] = {[2] = 6, [3] = 8, [4] = 9, [5] = 10};

static void raise_to(int64_t *version, int64_t least)
{
    *version = MAX(*version, least);
}

static void note_element(int64_t *version, int64_t element)
{
    bool is_known = element >= 0 && element < ELEMENT_TYPE_COUNT;
    raise_to(version, is_known ? element_ir_version((ElementType)element) : INT64_MAX);
}

static void note_type(int64_t *version, const Type *type)
{
    for (; type; type = type->item) {
        note_element(version, type->element);
        if (type->kind == TYPE_OPTIONAL || type->kind == TYPE_SPARSE_TENSOR)
            raise_to(version, IR_WITH_OPTIONALS);
        if (type->kind == TYPE_SEQUENCE || type->kind == TYPE_MAP)
            raise_to(version, IR_WITH_MAPS);
    }
}

static void note_ports(int64_t *version, const Graph *graph)
{
    for (size_t i = 0; i < graph->inputs.count; i++)
        note_type(version, graph->inputs.items[i].type);
    for (size_t i = 0; i < graph->outputs.count; i++)
        note_type(version, graph->outputs.items[i].type);
}

static void note_node(int64_t *version, const Node *node)
{
    for (size_t i = 0; i < node->attributes.count; i++) {
        const Attribute *attribute = &node->attributes.items[i];
        if (attribute->kind == ATTRIBUTE_TENSOR && !attribute->reference)
            note_element(version, attribute->tensor->type);
    }
    for (size_t i = 0; i < node->subgraphs.count; i++)
        note_ports(version, node->subgraphs.items[i]);
}

static void note_opsets(int64_t *version, const Model *model)
{
    int64_t opset = model_opset(model, "");
    raise_to(version, opset > domain_newest_opset("") ? INT64_MAX : opset_ir_version(opset));
    uint64_t classical = (uint64_t)model_opset(model, "ai.onnx.ml");
    raise_to(version,
             classical < COUNT_OF(classical_releases) ? classical_releases[classical] : INT64_MAX);
}

/* The lowest that has the model's opsets, element types and fields; INT64_MAX if none is known. */
static int64_t model_least_ir_version(const Model *model)
{
    int64_t version = model->functions.count ? IR_WITH_FUNCTIONS : IR_WITH_TRUE_INITIALIZERS;
    raise_to(&version, model_fields_ir_version(model));
    note_opsets(&version, model);
    note_ports(&version, model->graph);
    for (size_t i = 0; i < model->nodes.count; i++)
        if (!model->nodes.items[i]->is_removed)
            note_node(&version, model->nodes.items[i]);
    for (size_t i = 0; i < model->values.count; i++) {
        const Value *value = model->values.items[i];
        note_type(&version, value->is_removed ? NULL : value->declared);
        if (value->initializer)
            note_element(&version, value->initializer->type);
    }
    return version;
}

int64_t model_fitting_ir_version(const Model *model)
{
    int64_t stamp = model->ir_version;
    if (stamp >= IR_WITH_OPSETS && stamp <= IR_OF_OLD_RUNTIMES)
        return stamp;
    int64_t least = model_least_ir_version(model);
    if (least == INT64_MAX)
        return stamp;
    return stamp < IR_WITH_OPSETS ? least : MIN(stamp, least);
}
