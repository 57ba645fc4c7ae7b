/* From Upsample to Resize, and from one Resize to the next. */
#include "passes/opset/steps.h"

enum { REGION = 1, SCALES = 2, SIZES = 3, OPSET_WITH_OPTIONAL_REGION = 13 };

void upsample_scales_to_input(const Conversion *conversion)
{
    const Attribute *scales = node_attribute(conversion->node, "scales");
    if (!scales)
        return;
    Tensor *tensor = tensor_of_floats(conversion_arena(conversion), scales->reals, scales->count);
    node_set_input(conversion->node, 1, conversion_constant(conversion, "scales", tensor));
    node_remove_attribute(conversion->node, "scales");
}

void upsample_to_resize(const Conversion *conversion)
{
    node_set_operator(conversion->node, "", "Resize");
    /* The first Upsample called it so, and exporters went on doing that. */
    if (same_string(node_string(conversion->node, "mode", ""), "bilinear"))
        node_set_string(conversion->node, "mode", "linear");
}

static void state_resize(const Conversion *conversion, Node *node, Value *scales,
                         const char *rounding)
{
    Value *region = NULL;
    if (conversion->target < OPSET_WITH_OPTIONAL_REGION) {
        Tensor *empty = tensor_new(conversion_arena(conversion), ELEMENT_FLOAT, 1, &(int64_t){0});
        region = conversion_constant(conversion, "roi", empty);
    }
    node_set_input(node, SCALES, scales);
    node_set_input(node, REGION, region);
    node_set_string(node, "coordinate_transformation_mode", "asymmetric");
    if (rounding)
        node_set_string(node, "nearest_mode", rounding);
}

/*
 * The old nearest neighbour rounds down along an axis that grows and up along one that shrinks.
 * NULL if the scales may do both.
 */
static const char *rounding_of(const Conversion *conversion)
{
    bool was_upsample = conversion->source < 10;
    const Tensor *scales = conversion_fact(conversion, 1)->constant;
    if (was_upsample || !tensor_is_readable(scales))
        return was_upsample ? "floor" : NULL;
    bool grows = false, shrinks = false;
    for (size_t i = 0; i < scales->count; i++) {
        grows |= tensor_real(scales, i) > 1;
        shrinks |= tensor_real(scales, i) < 1;
    }
    return !shrinks ? "floor" : !grows ? "ceil" : NULL;
}

static void shrink_then_grow(const Conversion *conversion, Value *scales)
{
    Builder builder = builder_before(conversion->node);
    Tensor *unit = tensor_scalar(conversion_arena(conversion), ELEMENT_FLOAT, 1);
    Value *one = conversion_constant(conversion, "one", unit);
    state_resize(conversion, conversion->node, BUILD(&builder, "Min", scales, one), "ceil");
    Value *growth = BUILD(&builder, "Max", scales, one);
    state_resize(conversion, build_after(conversion->node, 0, "Resize"), growth, "floor");
}

void resize_state_defaults(const Conversion *conversion)
{
    Node *node = conversion->node;
    Value *scales = node_input(node, 1);
    const char *rounding = rounding_of(conversion);
    if (!same_string(node_string(node, "mode", "nearest"), "nearest"))
        state_resize(conversion, node, scales, NULL);
    else if (rounding)
        state_resize(conversion, node, scales, rounding);
    else
        shrink_then_grow(conversion, scales);
}

const char *resize_lost_mode(const Conversion *conversion)
{
    const char *mode = node_string(conversion->node, "coordinate_transformation_mode", "");
    bool is_lost = same_string(mode, "tf_half_pixel_for_nn");
    return is_lost ? "uses tf_half_pixel_for_nn, which later versions lack" : NULL;
}

static void drop_if_empty(const Conversion *conversion, size_t input)
{
    if (fact_is_empty(conversion_fact(conversion, input)) == ANSWER_YES)
        node_set_input(conversion->node, input, NULL);
}

void resize_drop_placeholders(const Conversion *conversion)
{
    drop_if_empty(conversion, REGION);
    if (node_input(conversion->node, SIZES))
        drop_if_empty(conversion, SCALES);
}
