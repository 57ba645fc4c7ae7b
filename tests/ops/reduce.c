#include "tests/ops/trial.h"

static int64_t add_along_axis(Trial *trial, List shape)
{
    int64_t axis = pick(trial, 0, (int64_t)shape.count - 1);
    add_data(trial, "float32", shape);
    add_attribute(trial, "axis=%" PRId64, spell_axis(trial, axis, shape.count));
    return axis;
}

static void write_reduce(Trial *trial)
{
    bool is_real = trial->opset < 13 || flip(trial);
    const char *reals = "ReduceL1 ReduceL2 ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum "
                        "ReduceSumSquare";
    const char *name = choose(trial, is_real ? reals : "ReduceMax ReduceMin ReduceSum");
    List shape = pick_shape(trial, 1, 3);
    List axes = pick_axes(trial, (size_t)pick(trial, 0, (int64_t)shape.count), shape.count);
    int since = same_string(name, "ReduceSum") ? 13 : 18;
    add_data(trial, is_real ? "float32" : "int64", shape);
    if (axes.count > 0)
        add_argument(trial, "axes", spell_axes(trial, axes, shape.count), since);
    else if (since == 13 && trial->opset >= since)
        add_attribute(trial, "noop_with_empty_axes=%d", flip(trial));
    add_attribute(trial, "keepdims=%d", flip(trial));
    add_node(trial, name, 1);
    trial->is_evaluated = true;
}

static void write_arg_reduce(Trial *trial)
{
    List shape = pick_shape(trial, 1, 3);
    add_data(trial, "int32", shape);
    add_attribute(trial, "axis=%" PRId64, pick(trial, -1, (int64_t)shape.count - 1));
    add_attribute(trial, "keepdims=%d", flip(trial));
    add_attribute(trial, "select_last_index=%d", flip(trial));
    add_node(trial, choose(trial, "ArgMax ArgMin"), 1);
    trial->is_evaluated = true;
}

static void write_top_k(Trial *trial)
{
    List shape = pick_shape(trial, 1, 3);
    int64_t k = pick(trial, 1, shape.items[add_along_axis(trial, shape)]);
    if (trial->opset >= 10)
        add_ints(trial, LIST(k));
    else
        add_attribute(trial, "k=%" PRId64, k);
    add_node(trial, "TopK", 2);
}

static void write_cum_sum(Trial *trial)
{
    List shape = pick_shape(trial, 1, 3);
    add_data(trial, choose(trial, "float32 int64"), shape);
    add_scalar(trial, "int64", (double)pick(trial, -1, (int64_t)shape.count - 1));
    add_attribute(trial, "exclusive=%d", flip(trial));
    add_attribute(trial, "reverse=%d", flip(trial));
    add_node(trial, "CumSum", 1);
    trial->is_evaluated = true;
}

static void write_softmax(Trial *trial)
{
    if (flip(trial))
        add_along_axis(trial, pick_shape(trial, 1, 4));
    else
        add_data(trial, "float32", pick_shape(trial, 2, 4));
    add_node(trial, choose(trial, "Softmax LogSoftmax Hardmax"), 1);
}

static void write_batch_normalization(Trial *trial)
{
    List shape = pick_shape(trial, 2, 4), channels = LIST(shape.items[1]);
    add_data(trial, "float32", shape);
    for (int i = 0; i < 3; i++)
        add_weight(trial, channels);
    add_constant(trial, "float32", channels, LIST(2));
    if (trial->opset < 9)
        add_attribute(trial, "spatial=1");
    bool trains = trial->opset >= 14 && flip(trial);
    if (trains)
        add_attribute(trial, "training_mode=1");
    add_node(trial, "BatchNormalization", trains ? 3 : 1);
}

static void write_layer_normalization(Trial *trial)
{
    List outer = pick_shape(trial, 0, 2), inner = pick_shape(trial, 1, 2);
    add_data(trial, "float32", list_join(outer, inner));
    add_weight(trial, inner);
    add_attribute(trial, "axis=%" PRId64,
                  spell_axis(trial, (int64_t)outer.count, outer.count + inner.count));
    add_node(trial, "LayerNormalization", 3);
}

static void write_matmul(Trial *trial)
{
    List batch = pick_shape(trial, 0, 2), sizes = pick_shape(trial, 3, 3);
    const char *type = choose(trial, "float32 int64");
    for (size_t side = 0; side < 2; side++) {
        List matrix = LIST(sizes.items[side], sizes.items[side + 1]);
        bool is_vector = pick(trial, 0, 3) == 0;
        add_data(trial, type,
                 is_vector ? LIST(sizes.items[1]) : list_join(pick_narrower(trial, batch), matrix));
    }
    add_node(trial, "MatMul", 1);
    trial->is_evaluated = true;
}

static void write_gemm(Trial *trial)
{
    List sizes = pick_shape(trial, 3, 3);
    for (size_t side = 0; side < 2; side++) {
        bool swaps = flip(trial);
        add_data(trial, "float32", LIST(sizes.items[side + swaps], sizes.items[side + !swaps]));
        add_attribute(trial, "trans%c=%d", "AB"[side], swaps);
    }
    add_weight(trial, pick_narrower(trial, LIST(sizes.items[0], sizes.items[2])));
    add_node(trial, "Gemm", 1);
}

static void write_einsum(Trial *trial)
{
    const char *equation = choose(trial, "ij,jk->ik ij,jk ji ii->i ij-> ...ij,...jk->...ik "
                                         "...ki,...ij i,j->ji bij,bj->bi i...j->j...i");
    List sizes = pick_list(trial, 'z' - 'a' + 1, 1, 4), batch = pick_shape(trial, 1, 2),
         shape = {0};
    for (const char *letter = equation;; letter++) {
        if (*letter == '.') {
            shape = list_join(shape, batch);
            letter += 2;
        } else if (*letter >= 'a') {
            shape = list_join(shape, LIST(sizes.items[*letter - 'a']));
        } else {
            add_data(trial, "float32", shape);
            shape.count = 0;
            if (*letter != ',')
                break;
        }
    }
    add_attribute(trial, "equation=\"%s\"", equation);
    add_node(trial, "Einsum", 1);
    trial->is_evaluated = strstr(equation, "->") && !strchr(equation, '.');
}

static void write_det(Trial *trial)
{
    int64_t size = pick(trial, 1, 3);
    add_data(trial, "float32", list_join(pick_shape(trial, 0, 2), LIST(size, size)));
    add_node(trial, "Det", 1);
}

static void write_loss(Trial *trial)
{
    List rows = pick_shape(trial, 1, 1), rest = pick_shape(trial, 0, 2);
    add_data(trial, "float32", list_join(list_join(rows, LIST(3)), rest));
    add_constant(trial, "int64", list_join(rows, rest), LIST(1));
    add_attribute(trial, "reduction=\"%s\"", choose(trial, "none sum mean"));
    add_node(trial, "SoftmaxCrossEntropyLoss", 2);
}

static void write_recurrent(Trial *trial)
{
    static const char *const names[] = {[1] = "RNN", [3] = "GRU", [4] = "LSTM"};
    int64_t gates = flip(trial) ? 1 : pick(trial, 3, 4);
    int64_t directions = pick(trial, 1, 2), hidden = pick(trial, 1, 4);
    List shape = pick_shape(trial, 3, 3);
    add_data(trial, "float32", shape);
    add_weight(trial, LIST(directions, gates * hidden, shape.items[2]));
    add_weight(trial, LIST(directions, gates * hidden, hidden));
    add_attribute(trial, "hidden_size=%" PRId64 " direction=\"%s\"", hidden,
                  directions == 2 ? "bidirectional" : choose(trial, "forward reverse"));
    add_node(trial, names[gates], gates == 4 ? 3 : 2);
}

static void write_dft(Trial *trial)
{
    List shape = list_join(pick_shape(trial, 2, 3), LIST(pick(trial, 1, 2)));
    int64_t axis = pick(trial, 1, (int64_t)shape.count - 2);
    add_data(trial, "float32", shape);
    if (flip(trial))
        add_scalar(trial, "int64", (double)pick(trial, 2, 8));
    else
        add_name(trial, "_");
    if (trial->opset >= 20 && flip(trial))
        add_scalar(trial, "int64", (double)axis);
    else if (trial->opset < 20 && flip(trial))
        add_attribute(trial, "axis=%" PRId64, axis);
    if (shape.items[shape.count - 1] == 1)
        add_attribute(trial, "onesided=%d", flip(trial));
    add_node(trial, "DFT", 1);
}

static void write_stft(Trial *trial)
{
    double frame = (double)pick(trial, 2, 9);
    add_scalar(trial, "int64", frame);
    const char *window =
        add_node(trial, choose(trial, "HannWindow HammingWindow BlackmanWindow"), 1);
    add_data(trial, "float32", LIST(pick(trial, 1, 2), pick(trial, 9, 30), 1));
    add_scalar(trial, "int64", (double)pick(trial, 1, 5));
    add_name(trial, flip(trial) ? window : "_");
    add_scalar(trial, "int64", frame);
    add_attribute(trial, "onesided=%d", flip(trial));
    add_node(trial, "STFT", 1);
}

static void write_random(Trial *trial)
{
    const char *name = choose(trial, "RandomNormal RandomUniformLike Multinomial");
    if (same_string(name, "RandomNormal"))
        add_list_attribute(trial, "shape", pick_shape(trial, 1, 3));
    else
        add_data(trial, "float32", pick_shape(trial, 2, 2));
    if (same_string(name, "Multinomial"))
        add_attribute(trial, "sample_size=%" PRId64, pick(trial, 1, 4));
    else if (flip(trial))
        add_attribute(trial, "dtype=float64");
    add_node(trial, name, 1);
}

static const Family families[] = {
    {write_reduce, 7},
    {write_arg_reduce, 12},
    {write_top_k, 7},
    {write_cum_sum, 11},
    {write_softmax, 7},
    {write_batch_normalization, 7},
    {write_layer_normalization, 17},
    {write_matmul, 9},
    {write_gemm, 7},
    {write_einsum, 12},
    {write_det, 11},
    {write_loss, 13},
    {write_recurrent, 7},
    {write_dft, 17},
    {write_stft, 17},
    {write_random, 7},
};

START_TEST(agrees_with_the_runtime)
{
    run_trials(&families[_i]);
}
END_TEST

TEST_CASE(reduce)
{
    tcase_add_loop_test(tcase, agrees_with_the_runtime, 0, COUNT_OF(families));
}
