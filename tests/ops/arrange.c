#include "tests/ops/trial.h"

static List add_moved(Trial *trial, List shape)
{
    add_data(trial, trial->opset < 11 ? "float32" : choose(trial, "float32 int64 uint8"), shape);
    trial->is_evaluated = true;
    return shape;
}

static size_t pick_count(Trial *trial, size_t most)
{
    return (size_t)pick(trial, 1, (int64_t)most);
}

static int64_t add_axis(Trial *trial, size_t rank)
{
    int64_t axis = pick(trial, 0, (int64_t)rank - 1);
    add_attribute(trial, "axis=%" PRId64, spell_axis(trial, axis, rank));
    return axis;
}

static void write_reshape(Trial *trial)
{
    List shape = add_moved(trial, pick_shape(trial, 1, 4));
    List order = pick_axes(trial, shape.count, shape.count), target = order;
    for (size_t i = 0; i < shape.count; i++)
        target.items[i] = order.items[i] == (int64_t)i ? 0 : shape.items[order.items[i]];
    if (flip(trial))
        target.items[pick_count(trial, target.count) - 1] = -1;
    add_ints(trial, flip(trial) ? list_join(target, LIST(1)) : target);
    add_node(trial, "Reshape", 1);
}

static void write_flatten(Trial *trial)
{
    add_axis(trial, add_moved(trial, pick_shape(trial, 1, 4)).count);
    add_node(trial, "Flatten", 1);
}

static void write_squeeze(Trial *trial)
{
    size_t added = pick_count(trial, 2);
    size_t rank = add_moved(trial, pick_shape(trial, 0, 3)).count + added;
    List axes = pick_axes(trial, added, rank);
    add_argument(trial, "axes", spell_axes(trial, axes, rank), 13);
    add_name(trial, add_node(trial, "Unsqueeze", 1));
    if (flip(trial))
        add_argument(trial, "axes", spell_axes(trial, axes, rank), 13);
    add_node(trial, "Squeeze", 1);
}

static void write_transpose(Trial *trial)
{
    size_t rank = add_moved(trial, pick_shape(trial, 1, 5)).count;
    if (pick(trial, 0, 3) > 0)
        add_list_attribute(trial, "perm", pick_axes(trial, rank, rank));
    add_node(trial, "Transpose", 1);
}

static void write_concat(Trial *trial)
{
    List shape = pick_shape(trial, 1, 4);
    int64_t axis = add_axis(trial, shape.count);
    for (size_t parts = pick_count(trial, 4); parts > 0; parts--) {
        shape.items[axis] = pick(trial, 0, 3);
        add_data(trial, "float32", shape);
    }
    add_node(trial, "Concat", 1);
    trial->is_evaluated = true;
}

static void write_split(Trial *trial)
{
    List shape = pick_shape(trial, 1, 4), sizes = pick_list(trial, pick_count(trial, 3), 1, 3);
    int64_t *size = &shape.items[add_axis(trial, shape.count)];
    bool is_even = flip(trial);
    *size = 0;
    for (size_t i = 0; i < sizes.count; i++)
        *size += sizes.items[is_even ? 0 : i];
    if (is_even && trial->opset >= 18) {
        *size -= sizes.items[0] > 1 && flip(trial);
        add_attribute(trial, "num_outputs=%zu", sizes.count);
    }
    add_moved(trial, shape);
    if (!is_even)
        add_argument(trial, "split", sizes, 13);
    add_node(trial, "Split", sizes.count);
}

static void write_slice(Trial *trial)
{
    size_t rank = add_moved(trial, pick_shape(trial, 1, 4)).count, count = pick_count(trial, rank);
    List ends = pick_list(trial, count, -7, 7), steps = pick_list(trial, count, -2, 3);
    for (size_t i = 0; i < count; i++) {
        steps.items[i] += steps.items[i] == 0;
        if (flip(trial))
            ends.items[i] = steps.items[i] > 0 ? INT64_MAX : INT64_MIN;
    }
    add_argument(trial, "starts", pick_list(trial, count, -6, 3), 10);
    add_argument(trial, "ends", ends, 10);
    add_argument(trial, "axes", spell_axes(trial, pick_axes(trial, count, rank), rank), 10);
    if (trial->opset >= 10)
        add_ints(trial, steps);
    add_node(trial, "Slice", 1);
}

static void write_expand(Trial *trial)
{
    List shape = pick_shape(trial, 1, 4);
    add_moved(trial, pick_narrower(trial, shape));
    add_ints(trial, pick_narrower(trial, shape));
    add_node(trial, "Expand", 1);
}

static void write_tile(Trial *trial)
{
    add_ints(trial, pick_list(trial, add_moved(trial, pick_shape(trial, 1, 4)).count, 0, 3));
    add_node(trial, "Tile", 1);
}

static void write_pad(Trial *trial)
{
    const char *mode = choose(trial, trial->opset < 19 ? "constant edge reflect" : "constant wrap");
    bool is_constant = same_string(mode, "constant");
    size_t rank = pick_count(trial, 3);
    size_t count = trial->opset >= 18 ? pick_count(trial, rank) : rank;
    add_data(trial, "float32", pick_list(trial, rank, 3, 5));
    add_argument(trial, "pads", pick_list(trial, 2 * count, is_constant ? -1 : 0, 2), 11);
    if (trial->opset >= 11)
        add_scalar(trial, "float32", 1.5);
    else if (flip(trial))
        add_attribute(trial, "value=1.5");
    if (trial->opset >= 18)
        add_ints(trial, spell_axes(trial, pick_axes(trial, count, rank), rank));
    add_attribute(trial, "mode=\"%s\"", mode);
    add_node(trial, "Pad", 1);
    trial->is_evaluated = true;
}

static void write_trilu(Trial *trial)
{
    add_data(trial, "float32", pick_shape(trial, 2, 4));
    if (flip(trial))
        add_scalar(trial, "int64", (double)pick(trial, -3, 3));
    add_attribute(trial, "upper=%d", flip(trial));
    add_node(trial, "Trilu", 1);
    trial->is_evaluated = true;
}

static void add_indices(Trial *trial, List shape, int64_t size)
{
    int64_t least = trial->opset >= 11 ? -size : 0;
    add_constant(trial, "int64", shape,
                 pick_list(trial, (size_t)list_product(shape), least, size - 1));
}

static void write_gather(Trial *trial)
{
    List shape = add_moved(trial, pick_shape(trial, 1, 4));
    int64_t axis = add_axis(trial, shape.count);
    add_indices(trial, pick_shape(trial, 0, 2), shape.items[axis]);
    add_node(trial, "Gather", 1);
}

static void write_elements(Trial *trial)
{
    List shape = pick_list(trial, pick_count(trial, 3), 1, 4), places = shape;
    int64_t axis = add_axis(trial, shape.count);
    for (size_t i = 0; i < shape.count; i++)
        places.items[i] = pick(trial, 1, shape.items[i]);
    add_data(trial, "float32", shape);
    add_indices(trial, places, shape.items[axis]);
    trial->is_evaluated = true;
    if (trial->opset >= 11 && flip(trial)) {
        add_node(trial, "GatherElements", 1);
        return;
    }
    add_data(trial, "float32", places);
    add_node(trial, trial->opset >= 11 ? "ScatterElements" : "Scatter", 1);
}

static void write_gather_nd(Trial *trial)
{
    List batch = pick_shape(trial, 0, 1), indexed = pick_list(trial, pick_count(trial, 2), 3, 4);
    add_moved(trial, list_join(list_join(batch, indexed), pick_shape(trial, 0, 2)));
    List rows = list_join(batch, pick_shape(trial, 0, 1));
    add_indices(trial, list_join(rows, LIST((int64_t)indexed.count)), 3);
    add_attribute(trial, "batch_dims=%zu", batch.count);
    add_node(trial, "GatherND", 1);
}

static void write_scatter_nd(Trial *trial)
{
    List slice = pick_shape(trial, 0, 2), rows = pick_axes(trial, pick_count(trial, 4), 4);
    add_data(trial, "float32", list_join(LIST(4), slice));
    add_constant(trial, "int64", LIST((int64_t)rows.count, 1), spell_axes(trial, rows, 4));
    add_data(trial, "float32", list_join(LIST((int64_t)rows.count), slice));
    add_node(trial, "ScatterND", 1);
    trial->is_evaluated = true;
}

static void write_range(Trial *trial)
{
    const char *type = choose(trial, "int32 int64 float32");
    double unit = same_string(type, "float32") ? 0.25 : 1;
    add_scalar(trial, type, unit * (double)pick(trial, -9, 9));
    add_scalar(trial, type, unit * (double)pick(trial, -9, 9));
    add_scalar(trial, type, unit * (double)pick(trial, 1, 3) * (flip(trial) ? 1 : -1));
    add_node(trial, "Range", 1);
    trial->is_evaluated = true;
}

static void write_constant_of_shape(Trial *trial)
{
    add_moved(trial, pick_shape(trial, 0, 4));
    add_attribute(trial, "start=%" PRId64, pick(trial, -5, 2));
    add_attribute(trial, "end=%" PRId64, pick(trial, -2, 5));
    add_name(trial, add_node(trial, "Shape", 1));
    if (flip(trial))
        add_attribute(trial, "value=%s[1] 3", choose(trial, "float32 int64 uint8"));
    add_node(trial, "ConstantOfShape", 1);
}

static void write_constant(Trial *trial)
{
    const char *forms = "value_int=-7 value_ints=[1,2] value_float=0.5 value_floats=[1.5,2.5,3.5]";
    add_attribute(trial, "%s", flip(trial) ? "value=int32[2,1] 4 5" : choose(trial, forms));
    add_node(trial, "Constant", 1);
    trial->is_evaluated = true;
}

static void write_eye_like(Trial *trial)
{
    add_data(trial, "float32", pick_shape(trial, 2, 2));
    add_attribute(trial, "k=%" PRId64, pick(trial, -5, 5));
    if (flip(trial))
        add_attribute(trial, "dtype=int64");
    add_node(trial, "EyeLike", 1);
    trial->is_evaluated = true;
}

static void write_one_hot(Trial *trial)
{
    List shape = pick_shape(trial, 1, 3);
    add_data(trial, "int64", shape);
    add_scalar(trial, "int64", (double)pick(trial, 1, 9));
    add_constant(trial, "float32", LIST(2), LIST(-1, 4));
    add_axis(trial, shape.count + 1);
    add_node(trial, "OneHot", 1);
    trial->is_evaluated = true;
}

static void write_selection(Trial *trial)
{
    List shape = pick_shape(trial, 1, 3);
    const char *name = choose(trial, "NonZero Compress Unique");
    add_data(trial, "float32", shape);
    bool has_axis = !same_string(name, "NonZero") && flip(trial);
    int64_t size = has_axis ? shape.items[add_axis(trial, shape.count)] : list_product(shape);
    if (same_string(name, "Compress") && flip(trial))
        add_data(trial, "bool", LIST(size));
    else if (same_string(name, "Compress"))
        add_constant(trial, "bool", LIST(4), pick_list(trial, 4, 0, 1));
    add_node(trial, name, same_string(name, "Unique") ? 4 : 1);
    trial->is_open = true;
}

static const Family families[] = {
    {write_reshape, 7},
    {write_flatten, 7},
    {write_squeeze, 7},
    {write_transpose, 7},
    {write_concat, 7},
    {write_split, 7},
    {write_slice, 7},
    {write_expand, 8},
    {write_tile, 7},
    {write_pad, 7},
    {write_trilu, 14},
    {write_gather, 7},
    {write_elements, 9},
    {write_gather_nd, 12},
    {write_scatter_nd, 11},
    {write_range, 11},
    {write_constant_of_shape, 15},
    {write_constant, 12},
    {write_eye_like, 9},
    {write_one_hot, 11},
    {write_selection, 11},
};

START_TEST(agrees_with_the_runtime)
{
    run_trials(&families[_i]);
}
END_TEST

TEST_CASE(arrange)
{
    tcase_add_loop_test(tcase, agrees_with_the_runtime, 0, COUNT_OF(families));
}
