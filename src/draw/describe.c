#include "draw/describe.h"

#include <inttypes.h>
#include <math.h>

#include "base/printable.h"
#include "infer/signature.h"
#include "ir/attribute.h"
#include "ir/query.h"

enum { LONGEST_TYPE = 64, MOST_ELEMENTS = 6, WIDEST_QUANTIZED = 16 };

const char *describe_type(Arena *arena, const Facts *facts, const Value *value)
{
    Text whole = {0};
    text_append_fact(&whole, fact_of(facts, value));
    Text text = {.failed = whole.failed};
    text_append_shortened(&text, text_string(&whole), LONGEST_TYPE);
    text_free(&whole);
    return text_finish(&text, arena);
}

const char *describe_constant(Arena *arena, const Facts *facts, const Value *value)
{
    Text text = {0};
    text_append(&text, describe_type(arena, facts, value));
    const Tensor *tensor = fact_of(facts, value)->constant;
    size_t shown = tensor_is_readable(tensor) && tensor->count <= MOST_ELEMENTS ? tensor->count : 0;
    for (size_t i = 0; i < shown; i++) {
        text_append(&text, i == 0 ? " = " : ", ");
        if (element_is_float(tensor->type))
            text_printf(&text, "%.4g", tensor_real(tensor, i));
        else
            text_printf(&text, "%" PRId64, tensor_int(tensor, i));
    }
    return text_finish(&text, arena);
}

const char *describe_encoding(Arena *arena, Encoding encoding)
{
    Grid grid;
    if (encoding_grid(&grid, encoding))
        return arena_printf(arena, "step %.3g, %.3g to %.3g", grid.step, grid.low, grid.high);
    const Tensor *scales = value_fixed_tensor(encoding.scale);
    if (!scales || scales->count == 0)
        return "step not known";
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t i = 0; i < scales->count; i++) {
        least = fmin(least, tensor_real(scales, i));
        most = fmax(most, tensor_real(scales, i));
    }
    tensor_release(scales, 0, scales->count);
    if (scales->count == 1)
        return arena_printf(arena, "step %.3g", least);
    return arena_printf(arena, "%zu steps, %.2g to %.2g", scales->count, least, most);
}

const char *describe_role(Arena *arena, const Node *node, size_t index)
{
    const Signature *signature = node_signature(node);
    const Parameter *input = signature ? signature_input(signature, index) : NULL;
    if (input && input->option != PARAMETER_VARIADIC)
        return input->name;
    return arena_printf(arena, "input %zu", index);
}

static void append_attribute(Text *text, const Attribute *attribute)
{
    if (attribute->kind == ATTRIBUTE_INT)
        text_printf(text, "%" PRId64, attribute->integer);
    else if (attribute->kind == ATTRIBUTE_FLOAT)
        text_printf(text, "%.4g", attribute->real);
    else if (attribute->kind == ATTRIBUTE_INTS && attribute->count <= MOST_ELEMENTS)
        text_append_dims(text, attribute->count, attribute->integers);
    else
        text_append(text, "...");
}

const char *describe_attributes(Arena *arena, const Node *node)
{
    static const char *const names[] = {"axis", "axes", "perm", "alpha", "beta"};
    Text text = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Attribute *attribute = node_attribute(node, names[i]);
        if (!attribute)
            continue;
        text_printf(&text, "%s%s ", text.length > 0 ? ", " : "", names[i]);
        append_attribute(&text, attribute);
    }
    return text_finish(&text, arena);
}

static bool is_narrow_integer(ElementType type)
{
    return element_is_integer(type) && element_bits(type) <= WIDEST_QUANTIZED;
}

ArrowKind arrow_kind_of(const Fact *fact)
{
    if (fact_is_empty(fact) == ANSWER_YES)
        return ARROW_EMPTY;
    if (fact_depends_on_data(fact))
        return ARROW_DATA_DEPENDENT;
    if (fact->kind == TYPE_TENSOR && fact->has_rank && fact->rank == 0)
        return ARROW_SCALAR;
    return is_narrow_integer(fact->element) ? ARROW_QUANTIZED : ARROW_PLAIN;
}

static bool is_only_quantized(const Value *value)
{
    FOR_EACH_USE(use, value) {
        if (!node_is_quantize(use->node))
            return false;
    }
    return !value_is_output(value);
}

/*
 * Whether the model asks for integer arithmetic here: the node reads dequantized data, and either
 * has weights or is quantized again at once. Whether a runtime obliges is for lint to say.
 */
static bool lies_in_integer_region(const Facts *facts, const Node *node)
{
    size_t operands = node_is_weighted(node) ? 2 : node->input_count;
    size_t dequantized = 0;
    for (size_t i = 0; i < operands; i++) {
        const Value *input = node_input(node, i);
        if (!input || !node_input_is_data(node, i))
            continue;
        if (node_is_dequantize(input->producer))
            dequantized++;
        else if (element_is_float(fact_of(facts, input)->element))
            return false;
    }
    if (node_is_weighted(node))
        return dequantized == operands;
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i] && !is_only_quantized(node->outputs[i]))
            return false;
    return dequantized > 0;
}

CardKind card_kind_of(const Facts *facts, const Node *node)
{
    if (node_is(node, "Constant"))
        return CARD_CONSTANT;
    ElementType result = fact_of(facts, node_output(node, 0))->element;
    if (node_has_trait(node, OP_QUANTIZED) || is_narrow_integer(result) ||
        lies_in_integer_region(facts, node))
        return CARD_INTEGER;
    bool reads_floats = element_is_float(fact_of(facts, node_input(node, 0))->element) &&
                        !node_has_trait(node, OP_READS_SHAPE);
    bool makes_indices = element_is_integer(result) || result == ELEMENT_BOOL;
    return makes_indices && !reads_floats ? CARD_INDEX : CARD_FLOAT;
}
