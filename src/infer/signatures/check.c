/* Holding a node against its signature. Each check returns true for a fault, and describes it. */
#include "base/printable.h"
#include "infer/signatures/table.h"
#include "ir/attribute.h"
#include "ir/query.h"

enum { MOST_GROUPS = 16, LONGEST_NAME = 60 };

/* A node's inputs, or its outputs. */
typedef struct {
    const char *noun;
    Value *const *values;
    size_t count, least;
    const Parameter *(*parameter)(const Signature *signature, size_t index);
} Side;

/* The first parameter of each group whose element type is known. */
typedef struct {
    const Parameter *parameter;
    ElementType element;
} Binding;

PRINTF_LIKE(2) static bool fault(Text *why, const char *format, ...)
{
    if (why) {
        va_list arguments;
        va_start(arguments, format);
        text_vprintf(why, format, arguments);
        va_end(arguments);
    }
    return true;
}

static bool attribute_fault(Text *why, const char *before, const char *name, const char *after)
{
    if (why) {
        text_printf(why, "%s '", before);
        text_append_shortened(why, name, LONGEST_NAME);
        text_printf(why, "'%s", after);
    }
    return true;
}

static bool breaks_counts(Text *why, const Signature *signature, const Side *side)
{
    if (side->count < side->least)
        return fault(why, "has %zu %s%s but needs %zu", side->count, side->noun,
                     plural(side->count), side->least);
    for (size_t i = 0; i < side->count; i++) {
        const Parameter *parameter = side->parameter(signature, i);
        if (!parameter && !(signature->flags & SIGNATURE_OPEN))
            return fault(why, "has %zu %s%s but takes at most %zu", side->count, side->noun,
                         plural(side->count), i);
        if (parameter && parameter->option == PARAMETER_SINGLE && !side->values[i])
            return fault(why, "omits the required %s '%s'", side->noun, parameter->name);
    }
    return false;
}

static const char *kind_name(AttributeKind kind)
{
    static const char *const names[] = {
        [ATTRIBUTE_FLOAT] = "a float",
        [ATTRIBUTE_INT] = "an integer",
        [ATTRIBUTE_STRING] = "a string",
        [ATTRIBUTE_TENSOR] = "a tensor",
        [ATTRIBUTE_GRAPH] = "a graph",
        [ATTRIBUTE_FLOATS] = "a list of floats",
        [ATTRIBUTE_INTS] = "a list of integers",
        [ATTRIBUTE_STRINGS] = "a list of strings",
        [ATTRIBUTE_TENSORS] = "a list of tensors",
        [ATTRIBUTE_GRAPHS] = "a list of graphs",
        [ATTRIBUTE_TYPE] = "a type",
    };
    return (size_t)kind < COUNT_OF(names) && names[kind] ? names[kind] : "an unknown kind of value";
}

static bool breaks_attribute(Text *why, const Signature *signature, const Node *node,
                             const Attribute *attribute)
{
    const AttributeSpec *spec = signature_attribute(signature, attribute->name);
    if (!spec) {
        /* ONNX leaves names that begin with two underscores to tools. */
        if (signature->flags & SIGNATURE_OPEN || strncmp(attribute->name, "__", 2) == 0)
            return false;
        return attribute_fault(why, "has the attribute", attribute->name,
                               ", which this version of the operator does not take");
    }
    if (node_attribute(node, spec->name) != attribute)
        return attribute_fault(why, "has the attribute", spec->name, " twice");
    if (attribute->reference || spec->kind == ATTRIBUTE_OPAQUE || attribute->kind == spec->kind)
        return false;
    return fault(why, "has %s for the attribute '%s', which takes %s", kind_name(attribute->kind),
                 spec->name, kind_name(spec->kind));
}

static bool breaks_attributes(Text *why, const Signature *signature, const Node *node)
{
    for (size_t i = 0; i < node->attributes.count; i++)
        if (breaks_attribute(why, signature, node, &node->attributes.items[i]))
            return true;
    for (size_t i = 0; i < signature->attribute_count; i++) {
        const AttributeSpec *spec = &signature->attributes[i];
        if (spec->is_required && !node_attribute(node, spec->name))
            return fault(why, "lacks the required attribute '%s'", spec->name);
    }
    return false;
}

static bool is_listed(ElementType element)
{
    return element != ELEMENT_UNDEFINED && (unsigned)element < ELEMENT_TYPE_COUNT;
}

static bool allows(const Parameter *parameter, ElementType element)
{
    return is_listed(element) && (parameter->types.tensors >> element & 1);
}

static bool breaks_types(Text *why, Binding *groups, const Signature *signature, const Side *side,
                         const Facts *facts)
{
    for (size_t i = 0; i < side->count; i++) {
        const Parameter *parameter = side->parameter(signature, i);
        const Fact *fact = fact_of(facts, side->values[i]);
        if (!parameter)
            break;
        if (fact->kind == TYPE_SEQUENCE && !parameter->types.others)
            return fault(why, "has a sequence for the %s '%s', which takes a tensor", side->noun,
                         parameter->name);
        if (fact->kind != TYPE_TENSOR || !is_listed(fact->element))
            continue;
        if (!allows(parameter, fact->element))
            return fault(why, "has a tensor of %s for the %s '%s', which does not take that type",
                         element_name(fact->element), side->noun, parameter->name);
        if (parameter->group == 0 || parameter->group >= MOST_GROUPS)
            continue;
        Binding *first = &groups[parameter->group];
        if (!first->parameter)
            *first = (Binding){parameter, fact->element};
        else if (first->element != fact->element)
            return fault(why, "has %s for '%s' and %s for '%s', which must have the same type",
                         element_name(first->element), first->parameter->name,
                         element_name(fact->element), parameter->name);
    }
    return false;
}

static bool breaks_branches(Text *why, const Node *node)
{
    for (size_t i = 0; node_is(node, "If") && i < node->subgraphs.count; i++) {
        size_t count = node->subgraphs.items[i]->outputs.count;
        if (count != node->output_count)
            return fault(why, "has %zu output%s, but a branch with %zu", node->output_count,
                         plural(node->output_count), count);
    }
    return false;
}

bool node_misfits(Text *why, const Node *node, const Signature *signature, const Facts *facts)
{
    Side inputs = {"input", node->inputs, node->input_count, signature->least_inputs,
                   signature_input};
    Side outputs = {"output", node->outputs, node->output_count, signature->least_outputs,
                    signature_output};
    if (breaks_counts(why, signature, &inputs) || breaks_counts(why, signature, &outputs) ||
        breaks_attributes(why, signature, node) || breaks_branches(why, node))
        return true;
    Binding groups[MOST_GROUPS] = {0};
    return facts && (breaks_types(why, groups, signature, &inputs, facts) ||
                     breaks_types(why, groups, signature, &outputs, facts));
}

bool node_breaks_signature(Text *why, const Node *node, const Facts *facts)
{
    if (node_opset_is_newer(node) || node_callee(node))
        return false;
    long long opset = node_opset(node);
    const Signature *signature = node_signature(node);
    if (!signature) {
        long long first = signature_first_opset(node->domain, node->op_type);
        if (first == 0)
            return false;
        if (opset == 0)
            return fault(why, "belongs to a domain that the model does not import");
        return fault(why, "needs opset %lld, but the model imports %lld", first, opset);
    }
    if (signature->flags & SIGNATURE_DEPRECATED)
        return fault(why, "was withdrawn in opset %d, and the model imports %lld", signature->since,
                     opset);
    return node_misfits(why, node, signature, facts);
}

bool domain_fits_its_import(const Graph *graph, const char *domain)
{
    FOR_EACH_NODE_DEEP(node, graph)
        if (same_string(node->domain, domain) && node_breaks_signature(NULL, node, NULL))
            return false;
    return true;
}
