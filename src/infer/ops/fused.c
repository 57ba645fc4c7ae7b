/* What ONNX Runtime's optimizers and weight quantizers emit, attention aside. */
#include "infer/ops/rules.h"

static void output_with_last(Inference *in, const Expr *size)
{
    Shape shape = infer_shape(in, 0);
    shape_set(&shape, shape.rank - 1, size);
    infer_output(in, 0, infer_element(in, 0), &shape);
}

static Shape transposed(Inference *in, size_t input, const char *batch_flag, const char *flag)
{
    Shape shape = infer_shape(in, input);
    if (!shape.has_rank || shape.rank < 2)
        return shape;
    if (node_int(in->node, batch_flag, 0)) {
        const Expr *rows = shape.dims[0];
        shape_remove(&shape, 0);
        shape_insert(&shape, shape.rank - 1, rows);
    }
    if (node_int(in->node, flag, 0)) {
        const Expr *rows = shape.dims[shape.rank - 2];
        shape_remove(&shape, shape.rank - 2);
        shape_append(&shape, rows);
    }
    return shape;
}

void infer_fused_matmul(Inference *in)
{
    Shape left = transposed(in, 0, "transBatchA", "transA");
    Shape right = transposed(in, 1, "transBatchB", "transB");
    Shape shape = infer_matmul_shape(in, &left, &right);
    infer_output(in, 0, infer_element(in, 0), &shape);
}

/* The weight is an opaque run of bytes, so attributes give its sizes. */
void infer_packed_matmul(Inference *in)
{
    output_with_last(in, infer_attribute_size(in, node_int(in->node, "transB", 1) ? "N" : "K"));
}

void infer_bias_split_gelu(Inference *in)
{
    output_with_last(in, expr_over(infer_dim(in, 0, -1), 2));
}

void infer_distances(Inference *in)
{
    Shape shape = SHAPE(infer_dim(in, 0, 0), infer_dim(in, 1, 0));
    infer_output(in, 0, infer_element(in, 0), &shape);
}

/* The last output is the sum before it is normalized. Any between are statistics, for training. */
void infer_skip_normalization(Inference *in)
{
    size_t sum = same_string(in->node->op_type, "SkipGroupNorm") ? 1 : 3;
    Shape statistics = infer_shape(in, 0);
    shape_set(&statistics, statistics.rank - 1, infer_number(in, 1));
    infer_output_like(in, 0, 0);
    for (size_t i = 1; i < sum; i++)
        infer_output(in, i, ELEMENT_FLOAT, &statistics);
    infer_output_like(in, sum, 0);
}

void infer_embed_normalization(Inference *in)
{
    enum { TOKENS = 0, WORD_TABLE = 2 };
    bool is_quantized = node_has_trait(in->node, OP_QUANTIZED);
    ElementType element = is_quantized ? ELEMENT_FLOAT : infer_element(in, WORD_TABLE);
    Shape shape = infer_ranked(in, TOKENS, 2);
    shape_append(&shape, infer_dim(in, WORD_TABLE, 1));
    Shape lengths = SHAPE(infer_dim(in, TOKENS, 0));
    infer_output(in, 0, element, &shape);
    infer_output(in, 1, ELEMENT_INT32, &lengths);
    infer_output(in, 2, element, &shape);
}

void infer_gather_blocks(Inference *in)
{
    Shape data = infer_shape(in, 0), indices = infer_shape(in, 1), shape = {0};
    ElementType stored = infer_element(in, 0);
    int64_t bits = node_int(in->node, "bits", 4);
    size_t axis;
    if (data.has_rank && indices.has_rank && stored != ELEMENT_UNDEFINED && bits > 0 &&
        infer_axis(&axis, in, node_int(in->node, "gather_axis", 0), data.rank)) {
        /* Bytes hold several elements each, along the last axis. */
        if (stored == ELEMENT_UINT8)
            data.dims[data.rank - 1] = expr_times(data.dims[data.rank - 1], 8 / bits);
        shape = shape_of(data.dims, axis);
        shape_extend(&shape, &indices, 0, MAX_RANK);
        shape_extend(&shape, &data, axis + 1, MAX_RANK);
    }
    infer_output(in, 0, infer_element(in, 2), &shape);
}

void infer_relative_position_bias(Inference *in)
{
    Shape shape =
        SHAPE(infer_number(in, 1), infer_dim(in, 0, 1), infer_as_size(in, infer_scalar(in, 1)),
              infer_as_size(in, infer_scalar(in, 2)));
    infer_output(in, 0, infer_element(in, 0), &shape);
}

void infer_remove_padding(Inference *in)
{
    const Expr *batch = infer_dim(in, 0, 0), *length = infer_dim(in, 0, 1);
    Shape tokens = SHAPE(infer_data_size(in, 0, expr_multiply(batch, length)), infer_dim(in, 0, 2));
    Shape offsets = SHAPE(batch, length);
    Shape starts = SHAPE(expr_plus(batch, 1));
    Shape longest = SHAPE(infer_number(in, 1));
    infer_output(in, 0, infer_element(in, 0), &tokens);
    infer_output(in, 1, ELEMENT_INT32, &offsets);
    infer_output(in, 2, ELEMENT_INT32, &starts);
    infer_output(in, 3, ELEMENT_INT32, &longest);
}

void infer_restore_padding(Inference *in)
{
    Shape shape = SHAPE(infer_dim(in, 1, 0), infer_dim(in, 1, 1), infer_dim(in, 0, 1));
    infer_output(in, 0, infer_element(in, 0), &shape);
}
