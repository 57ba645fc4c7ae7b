/* ONNX's own attention operators. */
#include "infer/ops/rules.h"

/* A query, key or value, given as [batch, heads, length, size] or [batch, length, heads * size]. */
typedef struct {
    const Expr *heads, *length, *size;
} Heads;

static Heads heads_of(Inference *in, size_t input, const char *attribute)
{
    Shape shape = infer_shape(in, input);
    if (shape.has_rank && shape.rank == 4)
        return (Heads){shape.dims[1], shape.dims[2], shape.dims[3]};
    if (!shape.has_rank || shape.rank != 3)
        return (Heads){infer_unknown(in), infer_unknown(in), infer_unknown(in)};
    const Expr *heads = infer_attribute_size(in, attribute);
    return (Heads){heads, shape.dims[1], infer_as_size(in, expr_divide(shape.dims[2], heads))};
}

void infer_attention(Inference *in)
{
    enum { QUERY, KEY, VALUE, MASK, PAST_KEY };
    Heads query = heads_of(in, QUERY, "q_num_heads");
    Heads key = heads_of(in, KEY, "kv_num_heads");
    Heads value = heads_of(in, VALUE, "kv_num_heads");
    const Expr *batch = infer_dim(in, QUERY, 0);
    const Expr *total = key.length;
    if (infer_has_input(in, PAST_KEY))
        total = expr_add(total, infer_dim(in, PAST_KEY, 2));

    Shape result = infer_shape(in, QUERY);
    if (result.rank == 3)
        shape_set(&result, 2, expr_multiply(query.heads, value.size));
    else
        shape_set(&result, 3, value.size);
    Shape keys = SHAPE(batch, key.heads, total, key.size);
    Shape values = SHAPE(batch, value.heads, total, value.size);
    Shape scores = SHAPE(batch, query.heads, query.length, total);
    infer_output(in, 0, infer_element(in, QUERY), &result);
    infer_output(in, 1, infer_element(in, QUERY), &keys);
    infer_output(in, 2, infer_element(in, VALUE), &values);
    infer_output(in, 3, infer_element(in, QUERY), &scores);
}

void infer_flex_attention(Inference *in)
{
    Shape shape = infer_ranked(in, 0, 4);
    shape_set(&shape, 3, infer_dim(in, 2, 3));
    infer_output(in, 0, infer_element(in, 0), &shape);
}

void infer_linear_attention(Inference *in)
{
    enum { QUERY, KEY, VALUE, PAST_STATE };
    Heads query = heads_of(in, QUERY, "q_num_heads");
    Heads value = heads_of(in, VALUE, "kv_num_heads");
    const Expr *batch = infer_dim(in, QUERY, 0);
    Shape result = SHAPE(batch, query.length, expr_multiply(query.heads, value.size));
    Shape state = SHAPE(batch, value.heads, query.size, value.size);
    size_t typed_like = infer_has_input(in, PAST_STATE) ? PAST_STATE : QUERY;
    infer_output(in, 0, infer_element(in, QUERY), &result);
    infer_output(in, 1, infer_element(in, typed_like), &state);
}

void infer_causal_conv(Inference *in)
{
    Shape state = infer_ranked(in, 0, 3);
    shape_set(&state, 2, infer_as_size(in, expr_plus(infer_dim(in, 1, 2), -1)));
    infer_output_like(in, 0, 0);
    infer_output(in, 1, infer_element(in, 0), &state);
}
