/* ONNX Runtime's attention operators. */
#include "infer/ops/rules.h"

enum { QUERY, KEY, VALUE };

static const Expr *share_of(Inference *in, const Expr *size, const Expr *parts)
{
    return infer_as_size(in, expr_divide(size, parts));
}

static bool has_rank(Inference *in, size_t input, size_t rank)
{
    const Fact *fact = infer_input(in, input);
    return fact->has_rank && fact->rank == rank;
}

/* Input 1 projects to the queries, keys and values at once. */
static const Expr *projected_value_width(Inference *in)
{
    Ints widths = node_ints(in->node, "qkv_hidden_sizes");
    if (widths.count == 3)
        return infer_as_size(in, infer_number(in, widths.items[VALUE]));
    return expr_over(infer_dim(in, 1, 1), 3);
}

static void self_attention(Inference *in, ElementType element, size_t past)
{
    const Expr *batch = infer_dim(in, 0, 0), *length = infer_dim(in, 0, 1);
    const Expr *width = projected_value_width(in);
    Shape result = SHAPE(batch, length, width);
    infer_output(in, 0, element, &result);

    const Expr *total = length;
    if (node_int(in->node, "past_present_share_buffer", 0))
        total = infer_dim(in, past, 3);
    else if (infer_has_input(in, past))
        total = expr_add(total, infer_dim(in, past, 3));
    const Expr *heads = infer_attribute_size(in, "num_heads");
    Shape present = SHAPE(infer_number(in, 2), batch, heads, total, share_of(in, width, heads));
    infer_output(in, 1, element, &present);
}

void infer_self_attention(Inference *in)
{
    enum { PAST = 4 };
    self_attention(in, infer_element(in, 0), PAST);
}

void infer_quantized_attention(Inference *in)
{
    enum { INPUT_SCALE = 3, PAST = 8 };
    self_attention(in, infer_element(in, INPUT_SCALE), PAST);
}

/* These take the tokens of a whole batch as one list. */
void infer_packed_attention(Inference *in)
{
    const Expr *width = infer_dim(in, VALUE, 1);
    if (same_string(in->node->op_type, "PackedAttention"))
        width = projected_value_width(in);
    else if (!infer_has_input(in, VALUE))
        width = expr_multiply(infer_dim(in, QUERY, 1), infer_dim(in, QUERY, 3));
    Shape shape = SHAPE(infer_dim(in, QUERY, 0), width);
    infer_output(in, 0, infer_element(in, QUERY), &shape);
}

/* Heads times their size, for an operand that is flat, split into heads, or packed with others. */
static const Expr *hidden_width(Inference *in, size_t input)
{
    if (has_rank(in, input, 3))
        return infer_dim(in, input, 2);
    if (has_rank(in, input, 4))
        return expr_multiply(infer_dim(in, input, 1), infer_dim(in, input, 3));
    if (has_rank(in, input, 5))
        return expr_multiply(infer_dim(in, input, 2), infer_dim(in, input, 4));
    return infer_unknown(in);
}

void infer_multi_head_attention(Inference *in)
{
    enum { PAST_KEY = 6, PAST_LENGTH = 8 };
    const Expr *batch = infer_dim(in, QUERY, 0), *length = infer_dim(in, QUERY, 1);
    const Expr *heads = infer_attribute_size(in, "num_heads");
    const Expr *key_width = infer_unknown(in), *total = infer_unknown(in);
    if (infer_has_input(in, KEY) || has_rank(in, QUERY, 5))
        key_width = hidden_width(in, QUERY);
    const Expr *value_width = infer_has_input(in, VALUE) ? hidden_width(in, VALUE) : key_width;
    if (has_rank(in, KEY, 3) && !infer_has_input(in, PAST_LENGTH)) {
        total = infer_dim(in, KEY, 1);
        if (infer_has_input(in, PAST_KEY))
            total = expr_add(total, infer_dim(in, PAST_KEY, 2));
    }

    ElementType element = infer_element(in, QUERY);
    Shape result = SHAPE(batch, length, value_width);
    Shape keys = SHAPE(batch, heads, total, share_of(in, key_width, heads));
    Shape values = SHAPE(batch, heads, total, share_of(in, value_width, heads));
    Shape scores = SHAPE(batch, heads, length, total);
    infer_output(in, 0, element, &result);
    infer_output(in, 1, element, &keys);
    infer_output(in, 2, element, &values);
    infer_output(in, 3, ELEMENT_UNDEFINED, &scores);
}

void infer_group_query_attention(Inference *in)
{
    enum { PAST_KEY = 3, TOTAL_LENGTH = 6 };
    const Expr *batch = infer_dim(in, QUERY, 0), *length = infer_dim(in, QUERY, 1);
    const Expr *heads = infer_attribute_size(in, "num_heads");
    const Expr *shared_heads = infer_attribute_size(in, "kv_num_heads");
    /* Without a key, the query holds the keys and the values too. */
    const Expr *packed_heads =
        infer_has_input(in, KEY) ? heads : expr_add(heads, expr_times(shared_heads, 2));
    const Expr *size = share_of(in, infer_dim(in, QUERY, 2), packed_heads);
    const Expr *total = infer_as_size(in, infer_scalar(in, TOTAL_LENGTH));

    ElementType element = infer_element(in, QUERY);
    Shape result = SHAPE(batch, length, expr_multiply(heads, size));
    Shape scores = SHAPE(batch, heads, length, total);
    infer_output(in, 0, element, &result);
    infer_output(in, 3, element, &scores);

    Shape cache = SHAPE(batch, shared_heads, total, size);
    if (infer_has_input(in, PAST_KEY)) {
        element = infer_element(in, PAST_KEY);
        shape_set(&cache, 2, expr_max(total, infer_dim(in, PAST_KEY, 2)));
        shape_set(&cache, 3, infer_dim(in, PAST_KEY, 3));
    }
    infer_output(in, 1, element, &cache);
    infer_output(in, 2, element, &cache);
}
