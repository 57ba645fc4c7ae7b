#include "target/widening.h"

#include "ir/query.h"
#include "target/ort_support.h"

bool widening_covers(const Widening *widening, const Parameter *parameter)
{
    const Parameter *first = widening->parameter;
    return parameter == first || (parameter && first->group && parameter->group == first->group);
}

static bool allows(const Parameter *parameter, ElementType type)
{
    return parameter->types.tensors >> type & 1;
}

/* Its results are elements of its inputs, or say how those compare. */
static bool only_selects(const Node *node)
{
    return node_has_trait(node, OP_MOVES_DATA | OP_RANKS | OP_NEEDS_ELEMENTS) ||
           node_is(node, "Equal") || node_is(node, "Max") || node_is(node, "Min") ||
           node_is(node, "Clip") || node_is(node, "Relu") || node_is(node, "Pad") ||
           node_is(node, "Trilu") || node_is(node, "NonZero") || node_is(node, "OneHot");
}

static bool needs_widening(const Widening *widening, const Facts *facts, const Node *node,
                           size_t index)
{
    if (element_is_float(widening->from))
        return widening->from == ELEMENT_FLOAT16 && !allows(widening->parameter, widening->from);
    return allows(widening->parameter, widening->from) &&
           ort_lacks_kernel(facts, node, index, widening->from) && only_selects(node);
}

static bool choose_type(Widening *widening, const Facts *facts, const Node *node, size_t index)
{
    static const ElementType wider[] = {ELEMENT_UINT8, ELEMENT_INT32, ELEMENT_INT64, ELEMENT_FLOAT};
    for (size_t i = 0; i < COUNT_OF(wider); i++) {
        widening->to = wider[i];
        if (element_widens_exactly(widening->from, wider[i]) &&
            allows(widening->parameter, wider[i]) &&
            !ort_lacks_kernel(facts, node, index, wider[i]))
            return true;
    }
    return false;
}

/* Where they disagree, nobody knows which type was meant. */
static bool inputs_agree(const Widening *widening, const Facts *facts, const Node *node,
                         const Signature *signature)
{
    for (size_t i = 0; i < node->input_count; i++)
        if (node->inputs[i] && widening_covers(widening, signature_input(signature, i)) &&
            fact_of(facts, node->inputs[i])->element != widening->from)
            return false;
    return true;
}

bool widening_find(Widening *widening, const Facts *facts, const Node *node)
{
    const Signature *signature = node_signature(node);
    for (size_t i = 0; signature && i < node->input_count; i++) {
        const Fact *fact = fact_of(facts, node->inputs[i]);
        *widening = (Widening){signature_input(signature, i), fact->element, fact->element};
        if (!widening->parameter || fact->kind != TYPE_TENSOR ||
            !element_is_numeric(fact->element) || !needs_widening(widening, facts, node, i) ||
            !choose_type(widening, facts, node, i))
            continue;
        return op_find(node) && !node_opset_is_newer(node) && node->subgraphs.count == 0 &&
               !node_has_trait(node, OP_QUANTIZED | OP_CASTS) &&
               !node_breaks_signature(NULL, node, NULL) &&
               inputs_agree(widening, facts, node, signature);
    }
    return false;
}
