/* Sequences, optionals, functions and the domain ai.onnx.ml. */
#include "tests/ops/trial.h"

static void add_joined(Trial *trial, const char *sequence, int64_t axis, bool stacks)
{
    add_name(trial, sequence);
    add_attribute(trial, "axis=%" PRId64 " new_axis=%d", axis, stacks);
    add_node(trial, "ConcatFromSequence", 1);
}

static void add_member(Trial *trial, const char *sequence, int64_t length)
{
    add_name(trial, sequence);
    add_scalar(trial, "int64", (double)pick(trial, -length, length - 1));
    add_node(trial, "SequenceAt", 1);
}

static void write_edits(Trial *trial)
{
    List shape = pick_shape(trial, 1, 3);
    int64_t axis = pick(trial, 0, (int64_t)shape.count - 1), length = 0;
    const char *sequence = add_node(trial, "SequenceEmpty", 1);
    for (int step = 0; step < 6; step++) {
        bool grows = length < 2 || flip(trial);
        add_name(trial, sequence);
        shape.items[axis] = pick(trial, 1, 4);
        if (grows)
            add_data(trial, "float32", shape);
        if (length > 0 && flip(trial))
            add_scalar(trial, "int64", (double)pick(trial, -length, length - 1));
        sequence = add_node(trial, grows ? "SequenceInsert" : "SequenceErase", 1);
        length += grows ? 1 : -1;
    }
    add_member(trial, sequence, length);
    add_joined(trial, sequence, axis, false);
}

static void write_pieces(Trial *trial)
{
    List shape = pick_shape(trial, 2, 3), sizes = pick_shape(trial, 2, 2);
    int64_t axis = pick(trial, 0, (int64_t)shape.count - 1), form = pick(trial, 0, 2);
    shape.items[axis] = sizes.items[0] + sizes.items[1];
    add_data(trial, "float32", shape);
    if (form == 0)
        add_attribute(trial, "keepdims=%d", flip(trial));
    else if (form == 1)
        add_scalar(trial, "int64", (double)sizes.items[0]);
    else
        add_ints(trial, sizes);
    add_attribute(trial, "axis=%" PRId64, spell_axis(trial, axis, shape.count));
    const char *sequence = add_node(trial, "SplitToSequence", 1);
    add_member(trial, sequence, 2);
    add_joined(trial, sequence, axis, form == 0);
    add_name(trial, sequence);
    add_node(trial, "SequenceLength", 1);
}

static void write_map(Trial *trial)
{
    List shape = pick_shape(trial, 2, 2);
    trial->is_open = flip(trial);
    add_data(trial, "float32", shape);
    shape.items[0] += trial->is_open;
    add_data(trial, "float32", shape);
    add_name(trial, add_node(trial, "SequenceConstruct", 1));
    add_attribute(trial, "body={ input a float32; b = Transpose(a); output b float32 }");
    const char *sequence = add_node(trial, "SequenceMap", 1);
    add_member(trial, sequence, 2);
    add_joined(trial, sequence, 1, false);
}

static void write_optional(Trial *trial)
{
    add_data(trial, "float32", pick_shape(trial, 0, 3));
    add_name(trial, add_node(trial, "Optional", 1));
    add_node(trial, choose(trial, "OptionalGetElement OptionalHasElement"), 1);
}

static void write_function(Trial *trial)
{
    const char *mean = trial->opset < 18 ? "m = ReduceMean(e) axes=[0]"
                                         : "a = Constant() value_ints=[0]; m = ReduceMean(e, a)";
    text_printf(&trial->source,
                "opset local 1\n"
                "function local.Inner { input v; e = Elu(v) alpha=@slope; %s; output m }\n"
                "function local.Outer { input v; input w; i = local.Inner(v) slope=@gain\n"
                "    d = Sub(i, w); output d; output i }\n",
                mean);
    for (int call = 0; call < 2; call++) {
        List shape = pick_shape(trial, 1, 3);
        add_data(trial, "float32", shape);
        add_data(trial, "float32", pick_narrower(trial, shape));
        add_attribute(trial, "gain=%s", choose(trial, "0.5 2.0"));
        add_node(trial, "local.Outer", 2);
    }
}

/* "1.0,1.0" */
static const char *ones(int64_t count)
{
    Text text = {0};
    for (int64_t i = 0; i < count; i++)
        text_append(&text, i > 0 ? ",1.0" : "1.0");
    return text_finish(&text, &test_arena);
}

static void write_linear_models(Trial *trial)
{
    List shape = pick_shape(trial, 1, 2);
    int64_t results = pick(trial, 1, 4), classes = MAX(results, 2);
    add_data(trial, "float32", shape);
    add_attribute(trial, "coefficients=[%s] intercepts=[%s]",
                  ones(results * shape.items[shape.count - 1]), ones(results));
    if (flip(trial)) {
        add_attribute(trial, "targets=%" PRId64, results);
        add_node(trial, "ai.onnx.ml.LinearRegressor", 1);
        return;
    }
    add_list_attribute(trial, "classlabels_ints", pick_list(trial, (size_t)classes, 0, 9));
    add_node(trial, "ai.onnx.ml.LinearClassifier", 2);
}

static void write_support_vectors(Trial *trial)
{
    List shape = pick_shape(trial, 2, 2);
    int64_t classes = pick(trial, 2, 4), pairs = classes * (classes - 1) / 2;
    add_data(trial, "float32", shape);
    add_list_attribute(trial, "classlabels_ints", pick_list(trial, (size_t)classes, 0, 9));
    add_list_attribute(trial, "vectors_per_class", pick_list(trial, (size_t)classes, 1, 1));
    add_attribute(trial, "support_vectors=[%s] coefficients=[%s] rho=[%s] kernel_params=[%s]",
                  ones(classes * shape.items[1]), ones(2 * pairs), ones(pairs), ones(3));
    if (flip(trial))
        add_attribute(trial, "prob_a=[%s] prob_b=[%s]", ones(pairs), ones(pairs));
    add_node(trial, "ai.onnx.ml.SVMClassifier", 2);
}

static void write_features(Trial *trial)
{
    List shape = pick_shape(trial, 1, 2), list = pick_shape(trial, 1, 4);
    add_data(trial, "int64", shape);
    switch (pick(trial, 0, 4)) {
    case 0:
        add_ints(trial, pick_list(trial, list.count, 0, shape.items[shape.count - 1] - 1));
        add_node(trial, "ai.onnx.ml.ArrayFeatureExtractor", 1);
        break;
    case 1:
        add_list_attribute(trial, "cats_int64s", pick_axes(trial, list.count, 9));
        add_node(trial, "ai.onnx.ml.OneHotEncoder", 1);
        break;
    case 2:
        add_list_attribute(trial, "keys_int64s", list);
        add_attribute(trial, "values_floats=[%s]", ones((int64_t)list.count));
        add_node(trial, "ai.onnx.ml.LabelEncoder", 1);
        break;
    case 3:
        add_list_attribute(trial, "inputdimensions", LIST(list.items[0]));
        add_node(trial, "ai.onnx.ml.FeatureVectorizer", 1);
        break;
    default:
        add_attribute(trial, "offset=[1.0] scale=[2.0]");
        add_node(trial, "ai.onnx.ml.Scaler", 1);
    }
}

static const Family families[] = {
    {write_edits, 11},           {write_pieces, 11},   {write_map, 17},
    {write_optional, 15},        {write_function, 15}, {write_linear_models, 13},
    {write_support_vectors, 13}, {write_features, 13},
};

START_TEST(agrees_with_the_runtime)
{
    run_trials(&families[_i]);
}
END_TEST

TEST_CASE(containers)
{
    tcase_add_loop_test(tcase, agrees_with_the_runtime, 0, COUNT_OF(families));
}
