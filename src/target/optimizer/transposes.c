/* A Transpose that is moved or merged where it must not be. */
#include "target/optimizer/edge.h"

enum { IMAGE_RANK = 4 };

static bool may_shrink(const Facts *facts, const Node *resize)
{
    const Fact *from = fact_of(facts, node_input(resize, 0));
    const Fact *to = fact_of(facts, node_output(resize, 0));
    const Tensor *scales = value_fixed_tensor(node_input(resize, 2));
    bool has_scales = scales && scales->count == IMAGE_RANK;
    bool shrinks = false;
    for (size_t axis = FIRST_SPATIAL; axis < IMAGE_RANK; axis++)
        shrinks |= has_scales ? tensor_real(scales, axis) < 1
                              : to->rank != IMAGE_RANK ||
                                    expr_least(to->dims[axis]) < expr_greatest(from->dims[axis]);
    return shrinks;
}

/* It moves a Transpose down through all but layers and pools. */
static bool follows_transpose(const Value *value)
{
    const Node *node = value->producer;
    for (size_t i = 0; i < LONGEST_CHAIN && node && !node_is(node, "Transpose"); i++) {
        if (!node_has_trait(node, OP_ELEMENTWISE | OP_MOVES_DATA) && !node_is(node, "Pad"))
            return false;
        node = producer_of(node_input(node, 0));
    }
    return node_is(node, "Transpose");
}

/* A stored tensor that is resized to a fixed size is computed before any Transpose moves. */
static bool is_folded_first(const Edge *edge)
{
    const Value *value = edge->value;
    for (size_t i = 0; i < LONGEST_CHAIN && value && !value_fixed_tensor(value); i++)
        value = node_has_trait(value->producer, OP_MOVES_DATA | OP_CASTS)
                    ? node_input(value->producer, 0)
                    : NULL;
    return value_fixed_tensor(value) &&
           fact_static_count(NULL, fact_of(edge->facts, node_output(edge->reader, 0)));
}

/* As where a vision transformer fits its position embedding to the picture. */
bool transposes_for_cubic_resize(const Edge *edge)
{
    const Node *resize = edge->reader;
    const Fact *fact = fact_of(edge->facts, edge->value);
    return node_is(resize, "Resize") && edge->index == 0 && fact->rank == IMAGE_RANK &&
           element_is_float(fact->element) &&
           same_string(node_string(resize, "mode", ""), "cubic") &&
           !node_int(resize, "antialias", 0) && follows_transpose(edge->value) &&
           may_shrink(edge->facts, resize) && !is_folded_first(edge);
}

/* It checks one Transpose beside a Gemm, and then removes them all. MatMul and Add are a Gemm. */
bool transposes_an_output_for_gemm(const Edge *edge)
{
    const Node *product = edge->reader;
    if (!node_is(edge->producer, "Transpose") || !value_is_output(edge->value) || edge->index > 1 ||
        fact_of(edge->facts, edge->value)->rank != 2 || !node_output(product, 0))
        return false;
    const Node *last = node_is(product, "MatMul") ? value_only_user(product->outputs[0]) : product;
    if (!(last == product ? node_is(last, "Gemm") : node_is(last, "Add")) || !node_output(last, 0))
        return false;
    const Value *other = node_input(product, 1 - edge->index);
    return (other && node_is(other->producer, "Transpose")) ||
           node_is(value_only_user(last->outputs[0]), "Transpose");
}
