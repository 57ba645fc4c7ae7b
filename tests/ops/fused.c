/* What ONNX Runtime's quantizers and optimizers emit. */
#include "tests/ops/trial.h"

static void add_vendor_node(Trial *trial, const char *name, size_t outputs)
{
    add_node(trial, arena_printf(&test_arena, "com.microsoft.%s", name), outputs);
}

static void add_scale_and_zero(Trial *trial)
{
    add_scalar(trial, "float32", 0.5);
    add_scalar(trial, "uint8", 3);
}

static void add_quantized(Trial *trial, List shape)
{
    add_data(trial, "uint8", shape);
    add_scale_and_zero(trial);
}

static void write_qlinear_elementwise(Trial *trial)
{
    const char *name = choose(trial, "QLinearAdd QLinearMul QLinearWhere");
    List shape = pick_shape(trial, 1, 4);
    if (same_string(name, "QLinearWhere"))
        add_data(trial, "bool", shape);
    add_quantized(trial, pick_narrower(trial, shape));
    add_quantized(trial, pick_narrower(trial, shape));
    add_scale_and_zero(trial);
    add_vendor_node(trial, name, 1);
}

static void write_qlinear_concat(Trial *trial)
{
    List shape = pick_shape(trial, 1, 4);
    int64_t axis = pick(trial, 0, (int64_t)shape.count - 1);
    add_scale_and_zero(trial);
    for (int64_t parts = pick(trial, 1, 4); parts > 0; parts--) {
        shape.items[axis] = pick(trial, 1, 4);
        add_quantized(trial, shape);
    }
    add_attribute(trial, "axis=%" PRId64, spell_axis(trial, axis, shape.count));
    add_vendor_node(trial, "QLinearConcat", 1);
}

static void write_integer_products(Trial *trial)
{
    List sizes = pick_shape(trial, 3, 3);
    bool is_gemm = flip(trial), is_quantized = !is_gemm || flip(trial);
    add_quantized(trial, LIST(sizes.items[0], sizes.items[1]));
    add_quantized(trial, LIST(sizes.items[1], sizes.items[2]));
    if (is_gemm)
        add_name(trial, "_");
    if (is_quantized)
        add_scale_and_zero(trial);
    add_node(trial, is_gemm ? "com.microsoft.QGemm" : "QLinearMatMul", 1);
}

static void write_weight_products(Trial *trial)
{
    enum { DEPTH = 32, BLOCK_BYTES = DEPTH / 2 };
    int64_t columns = pick(trial, 1, 5);
    add_data(trial, "float32", list_join(pick_shape(trial, 1, 2), LIST(DEPTH)));
    bool is_packed = flip(trial);
    add_constant(trial, "uint8", is_packed ? LIST(columns, 1, BLOCK_BYTES) : LIST(DEPTH, columns),
                 LIST(7));
    add_constant(trial, "float32", LIST(columns), LIST(1));
    if (is_packed)
        add_attribute(trial, "K=%d N=%" PRId64 " bits=4 block_size=%d", DEPTH, columns, DEPTH);
    add_vendor_node(trial, is_packed ? "MatMulNBits" : "DynamicQuantizeMatMul", 1);
}

static void write_fused_matmul(Trial *trial)
{
    List sizes = pick_shape(trial, 3, 3), batch = pick_shape(trial, 1, 2);
    for (size_t side = 0; side < 2; side++) {
        bool swaps = flip(trial), leads = flip(trial);
        List rows = LIST(sizes.items[side + swaps]), columns = LIST(sizes.items[side + !swaps]);
        List outer = leads ? list_join(rows, batch) : list_join(batch, rows);
        add_data(trial, "float32", list_join(outer, columns));
        add_attribute(trial, "trans%c=%d transBatch%c=%d", "AB"[side], swaps, "AB"[side], leads);
    }
    add_vendor_node(trial, "FusedMatMul", 1);
}

static void write_embedding(Trial *trial)
{
    List tokens = pick_shape(trial, 2, 2), hidden = pick_shape(trial, 1, 1);
    add_constant(trial, "int32", tokens, LIST(1));
    add_name(trial, "_");
    add_weight(trial, list_join(LIST(7), hidden));
    add_weight(trial, list_join(LIST(9), hidden));
    add_name(trial, "_");
    add_weight(trial, hidden);
    add_weight(trial, hidden);
    add_name(trial, add_node(trial, "com.microsoft.EmbedLayerNormalization", 3));
    add_data(trial, "float32", list_join(tokens, hidden));
    add_weight(trial, hidden);
    add_vendor_node(trial, choose(trial, "SkipLayerNormalization SkipSimplifiedLayerNormalization"),
                    1);
}

typedef struct {
    int64_t batch, length, heads, size, past;
} Heads;

static Heads pick_heads(Trial *trial)
{
    List sizes = pick_list(trial, 5, 1, 3);
    Heads heads = {sizes.items[0], sizes.items[1], 2 * sizes.items[2], 8 * sizes.items[3],
                   sizes.items[4] - 1};
    add_attribute(trial, "num_heads=%" PRId64, heads.heads);
    return heads;
}

static void add_omitted(Trial *trial, int count)
{
    for (int i = 0; i < count; i++)
        add_name(trial, "_");
}

static void write_attention(Trial *trial)
{
    Heads h = pick_heads(trial);
    int64_t hidden = h.heads * h.size, values = h.past > 0 ? hidden : 2 * hidden;
    add_data(trial, "float32", LIST(h.batch, h.length, 6));
    add_weight(trial, LIST(6, 2 * hidden + values));
    add_weight(trial, LIST(2 * hidden + values));
    if (h.past > 0) {
        add_omitted(trial, 1);
        add_data(trial, "float32", LIST(2, h.batch, h.heads, h.past, h.size));
    } else {
        add_list_attribute(trial, "qkv_hidden_sizes", LIST(hidden, hidden, values));
    }
    add_vendor_node(trial, "Attention", h.past > 0 ? 2 : 1);
}

static void write_multi_head_attention(Trial *trial)
{
    Heads h = pick_heads(trial);
    int64_t keys = pick(trial, 1, 4), value_size = h.past > 0 ? h.size : 4;
    add_data(trial, "float32", LIST(h.batch, h.length, h.heads * h.size));
    add_data(trial, "float32", LIST(h.batch, keys, h.heads * h.size));
    add_data(trial, "float32", LIST(h.batch, keys, h.heads * value_size));
    add_omitted(trial, 3);
    for (int i = 0; h.past > 0 && i < 2; i++)
        add_data(trial, "float32", LIST(h.batch, h.heads, h.past, h.size));
    add_vendor_node(trial, "MultiHeadAttention", h.past > 0 ? 3 : 1);
}

static void write_group_query_attention(Trial *trial)
{
    Heads h = pick_heads(trial);
    int64_t shared = h.heads / 2, total = h.past + h.length;
    bool is_packed = flip(trial);
    add_data(trial, "float32", LIST(1, h.length, (is_packed ? 2 : 1) * h.heads * h.size));
    add_omitted(trial, is_packed ? 2 : 0);
    for (int i = 0; !is_packed && i < 2; i++)
        add_data(trial, "float32", LIST(1, h.length, shared * h.size));
    add_omitted(trial, h.past > 0 ? 0 : 2);
    for (int i = 0; h.past > 0 && i < 2; i++)
        add_data(trial, "float32", LIST(1, shared, h.past, h.size));
    add_constant(trial, "int32", LIST(1), LIST(total - 1));
    add_scalar(trial, "int32", (double)total);
    add_attribute(trial, "kv_num_heads=%" PRId64, shared);
    add_vendor_node(trial, "GroupQueryAttention", 3);
}

static const Family families[] = {
    {write_qlinear_elementwise, 13},
    {write_qlinear_concat, 13},
    {write_integer_products, 13},
    {write_weight_products, 13},
    {write_fused_matmul, 13},
    {write_embedding, 13},
    {write_attention, 13},
    {write_multi_head_attention, 13},
    {write_group_query_attention, 13},
};

START_TEST(agrees_with_the_runtime)
{
    run_trials(&families[_i]);
}
END_TEST

TEST_CASE(fused)
{
    tcase_add_loop_test(tcase, agrees_with_the_runtime, 0, COUNT_OF(families));
}
