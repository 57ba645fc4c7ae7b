#include "quant/ort/upsampling.h"

#include <math.h>

#include "ir/attribute.h"
#include "ir/edit.h"
#include "ir/query.h"

enum { HEIGHT = 2, WIDTH = 3, SCALES_INPUT = 2, LARGEST_FACTOR = 64 };

static bool is_default(const Node *node, const char *name, const char *fallback)
{
    return same_string(node_string(node, name, fallback), fallback);
}

/* Whether, at a whole factor k, output i is input i / k. */
static bool repeats_pixels(const Node *node)
{
    const char *mapping = node_string(node, "coordinate_transformation_mode", "half_pixel");
    const char *rounding = node_string(node, "nearest_mode", "round_prefer_floor");
    if (!is_default(node, "mode", "nearest") || node_attribute(node, "axes") ||
        !is_default(node, "keep_aspect_ratio_policy", "stretch"))
        return false;
    if (same_string(mapping, "asymmetric"))
        return same_string(rounding, "floor");
    return (same_string(mapping, "half_pixel") || same_string(mapping, "pytorch_half_pixel")) &&
           (same_string(rounding, "round_prefer_floor") ||
            same_string(rounding, "round_prefer_ceil"));
}

/* 0 unless it is known and whole. */
static int64_t factor_along(const Site *site, size_t axis)
{
    const Node *node = site->node;
    const Fact *input = fact_of(site->facts, node->inputs[0]);
    const Fact *output = fact_of(site->facts, node->outputs[0]);
    const Value *scales = node_input(node, SCALES_INPUT);
    double factor = 0;
    int64_t before, after;
    if (value_constant(scales) && scales->initializer->count == MAP_RANK)
        factor = tensor_real(scales->initializer, axis);
    else if (!node_input(node, SCALES_INPUT + 1))
        return 0;
    else if (expr_equal(input->dims[axis], output->dims[axis]) == ANSWER_YES)
        factor = 1;
    else if (expr_number(&before, input->dims[axis]) && expr_number(&after, output->dims[axis]))
        factor = (double)after / (double)before;
    return factor >= 1 && factor <= LARGEST_FACTOR && factor == floor(factor) ? (int64_t)factor : 0;
}

static bool is_map(const Fact *fact)
{
    return fact->has_rank && fact->rank == MAP_RANK && fact_is_empty(fact) == ANSWER_NO;
}

/* Every size is given, since a Reshape cannot work out a -1 for an empty batch. */
static Value *enlarged_shape(const Site *site, Value *map, int64_t down, int64_t across)
{
    const Builder *builder = &site->builder;
    int64_t dims[MAX_RANK];
    if (fact_static_shape(dims, fact_of(site->facts, site->node->outputs[0])))
        return build_ints(builder, "shape", INTS(dims[0], dims[HEIGHT], dims[WIDTH], dims[1]));
    Value *shape = BUILD(builder, "Shape", map);
    return BUILD(builder, "Mul", shape, build_ints(builder, "factors", INTS(1, down, across, 1)));
}

static Value *tile_pixels(const Site *site, Value *map, int64_t down, int64_t across)
{
    const Builder *builder = &site->builder;
    Value *pixels = BUILD(builder, "Unsqueeze", map, build_ints(builder, "axes", INTS(2, 4)));
    Value *repeats = build_ints(builder, "repeats", INTS(1, 1, down, 1, across, 1));
    Value *blocks = BUILD(builder, "Tile", pixels, repeats);
    return build_integer_map(site, builder, blocks, enlarged_shape(site, map, down, across));
}

void upsample_by_tiling(const Site *site)
{
    const Node *node = site->node;
    if (!node_is(node, "Resize") || !node_choice(site->recipe, node)->writes_integers ||
        !repeats_pixels(node) || !is_map(fact_of(site->facts, node->inputs[0])) ||
        !is_map(fact_of(site->facts, node->outputs[0])) ||
        value_choice(site->recipe, node->inputs[0])->leader !=
            value_choice(site->recipe, node->outputs[0])->leader)
        return;
    int64_t down = factor_along(site, HEIGHT), across = factor_along(site, WIDTH);
    if (factor_along(site, 0) != 1 || factor_along(site, 1) != 1 || down == 0 || across == 0)
        return;

    Value *integers = site->copy->inputs[0]->producer->inputs[0];
    Node *quantizer = value_only_user(site->copy->outputs[0]);
    Value *map = build_channels_last(&site->builder, integers, MAP_RANK);
    map = tile_pixels(site, map, down, across);
    value_take_over(quantizer->outputs[0], build_channels_first(&site->builder, map, MAP_RANK, 1));
    node_remove(quantizer);
    node_remove(site->copy);
}
