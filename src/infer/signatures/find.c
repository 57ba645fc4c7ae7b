/* Looking up domains and signatures. */
#include "infer/signatures/table.h"
#include "ir/query.h"

enum { OLDEST_IR_VERSION = 3 };

static const struct {
    const char *name;
    Domain domain;
} domain_names[] = {
    {"com.microsoft", DOMAIN_MICROSOFT},
    {"ai.onnx.ml", DOMAIN_ML},
    {"ai.onnx.preview", DOMAIN_PREVIEW},
    {"ai.onnx.preview.training", DOMAIN_TRAINING},
    {"mmdeploy", DOMAIN_MMDEPLOY},
    {"TRT", DOMAIN_TENSORRT},
    {"trt", DOMAIN_TENSORRT},
    {"trt.plugins", DOMAIN_TENSORRT},
};

static Domain domain_named(const char *name)
{
    if (!name[0])
        return DOMAIN_ONNX;
    for (size_t i = 0; i < COUNT_OF(domain_names); i++)
        if (same_string(name, domain_names[i].name))
            return domain_names[i].domain;
    return DOMAIN_UNKNOWN;
}

static bool is_tensorrt_plugin(const char *op_type)
{
    const char *suffix = strrchr(op_type, '_');
    return suffix && same_string(suffix, "_TRT");
}

OperatorSet operator_set(const char *domain, const char *op_type, int64_t imported)
{
    OperatorSet set = {domain_named(domain), imported, false};
    /* TensorRT finds a plugin by its name alone, so graph editors leave the domain empty. */
    if (set.domain == DOMAIN_ONNX && is_tensorrt_plugin(op_type))
        set.domain = DOMAIN_TENSORRT;
    int newest = signature_tables[set.domain].newest_opset;

    /* Plugins have no versions, and runtimes give a domain that is not imported its newest. */
    bool is_plugin = set.domain == DOMAIN_TENSORRT || set.domain == DOMAIN_MMDEPLOY;
    if (is_plugin || (imported == 0 && set.domain != DOMAIN_ONNX))
        set.opset = newest;
    set.is_newer = set.domain != DOMAIN_UNKNOWN && set.opset > newest;
    return set;
}

int64_t domain_newest_opset(const char *domain)
{
    return signature_tables[domain_named(domain)].newest_opset;
}

int64_t opset_ir_version(int64_t opset)
{
    static const int first_opsets[] = {
        [3] = 1,  [4] = 9,   [5] = 10,  [6] = 11,  [7] = 12,  [8] = 15,
        [9] = 19, [10] = 21, [11] = 23, [12] = 24, [13] = 25, [14] = 28,
    };
    int64_t version = OLDEST_IR_VERSION;
    while ((size_t)version + 1 < COUNT_OF(first_opsets) && first_opsets[version + 1] <= opset)
        version++;
    return version;
}

bool node_opset_is_newer(const Node *node)
{
    return operator_set(node->domain, node->op_type, node_opset(node)).is_newer;
}

/* The index of the first row whose name does not sort before `op_type`. */
static size_t first_row(const SignatureTable *table, const char *op_type)
{
    size_t low = 0, high = table->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(table->rows[middle].name, op_type) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool row_is(const SignatureTable *table, size_t index, const char *op_type)
{
    return index < table->count && same_string(table->rows[index].name, op_type);
}

const Signature *signature_find(const char *domain, const char *op_type, int64_t opset)
{
    OperatorSet set = operator_set(domain, op_type, opset);
    const SignatureTable *table = &signature_tables[set.domain];
    const Signature *found = NULL;
    for (size_t i = first_row(table, op_type); row_is(table, i, op_type); i++)
        if (table->rows[i].since <= set.opset)
            found = &table->rows[i];
    return found;
}

const Signature *node_signature(const Node *node)
{
    return signature_find(node->domain, node->op_type, node_opset(node));
}

int64_t signature_first_opset(const char *domain, const char *op_type)
{
    const SignatureTable *table = &signature_tables[operator_set(domain, op_type, 0).domain];
    size_t first = first_row(table, op_type);
    return row_is(table, first, op_type) ? table->rows[first].since : 0;
}

static const Parameter *parameter_at(const Parameter *parameters, size_t count, size_t index)
{
    if (index < count)
        return &parameters[index];
    bool repeats = count > 0 && parameters[count - 1].option == PARAMETER_VARIADIC;
    return repeats ? &parameters[count - 1] : NULL;
}

const Parameter *signature_input(const Signature *signature, size_t index)
{
    return parameter_at(signature->inputs, signature->input_count, index);
}

const Parameter *signature_output(const Signature *signature, size_t index)
{
    return parameter_at(signature->outputs, signature->output_count, index);
}

const AttributeSpec *signature_attribute(const Signature *signature, const char *name)
{
    for (size_t i = 0; i < signature->attribute_count; i++)
        if (same_string(signature->attributes[i].name, name))
            return &signature->attributes[i];
    return NULL;
}
