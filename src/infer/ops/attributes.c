/* Reading attributes for inference. */
#include "infer/ops/rules.h"

const Expr *infer_attribute_size(Inference *in, const char *name)
{
    int64_t size = node_int(in->node, name, -1);
    return size < 0 ? infer_unknown(in) : infer_number(in, size);
}

ElementType infer_attribute_element(Inference *in, const char *name, ElementType fallback)
{
    int64_t number = node_int(in->node, name, fallback);
    return number > 0 && number < ELEMENT_TYPE_COUNT ? (ElementType)number : ELEMENT_UNDEFINED;
}

size_t infer_attribute_length(Inference *in, const char *name)
{
    const Attribute *attribute = node_attribute(in->node, name);
    return attribute ? attribute->count : 0;
}
