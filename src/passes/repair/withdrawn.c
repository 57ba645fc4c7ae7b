#include "passes/repair/withdrawn.h"

#include "infer/signature.h"
#include "passes/rewrite.h"

/* ONNX Runtime still runs the experimental operators at this version, and on floats only. */
enum { LAST_OPSET_OF_ALL = 9, OPSET_WITH_BROADCASTS = 7, OPSET_WITH_RESIZE_MODES = 11 };

typedef void Replacement(const Conversion *conversion);

static ElementType element_of(const Conversion *conversion)
{
    ElementType type = conversion_fact(conversion, 0)->element;
    return element_is_float(type) ? type : ELEMENT_FLOAT;
}

static Value *number_from(const Conversion *conversion, const char *name, float fallback)
{
    Builder builder = builder_before(conversion->node);
    return build_scalar(&builder, name, element_of(conversion),
                        node_float(conversion->node, name, fallback));
}

static Value *input_times(const Conversion *conversion, const char *name)
{
    Builder builder = builder_before(conversion->node);
    return BUILD(&builder, "Mul", conversion->node->inputs[0], number_from(conversion, name, 1));
}

static void replace_affine(const Conversion *conversion)
{
    Value *scaled = input_times(conversion, "alpha"), *shift = number_from(conversion, "beta", 0);
    node_become(conversion->node, "Add", VALUES(scaled, shift));
}

static void replace_scale(const Conversion *conversion)
{
    Node *node = conversion->node;
    node_become(node, "Mul", VALUES(node->inputs[0], number_from(conversion, "scale", 1)));
}

static void replace_image_scaler(const Conversion *conversion)
{
    const Attribute *listed = node_attribute(conversion->node, "bias");
    if (!listed || listed->count == 0) {
        replace_scale(conversion);
        return;
    }
    Tensor *bias = tensor_new(conversion_arena(conversion), element_of(conversion), 3,
                              (const int64_t[]){(int64_t)listed->count, 1, 1});
    for (size_t i = 0; bias && i < listed->count; i++)
        tensor_set_real(bias, i, listed->reals[i]);
    Value *scaled = input_times(conversion, "scale");
    node_become(conversion->node, "Add",
                VALUES(scaled, conversion_constant(conversion, "bias", bias)));
}

/* alpha * curve(beta * x) */
static void replace_scaled_curve(const Conversion *conversion)
{
    Node *node = conversion->node;
    Builder builder = builder_before(node);
    Value *curve = BUILD(&builder, node_is(node, "ScaledTanh") ? "Tanh" : "Softplus",
                         input_times(conversion, "beta"));
    node_become(node, "Mul", VALUES(curve, number_from(conversion, "alpha", 1)));
}

/* `border` is left, top, right and bottom. A height and width in `scale` override the last two. */
static bool crop_is_sound(const Node *node)
{
    Ints border = node_ints(node, "border"), kept = node_ints(node, "scale");
    bool is_sound = border.count == 4 && (kept.count == 0 || kept.count == 2);
    for (size_t i = 0; is_sound && i < border.count + kept.count; i++) {
        int64_t amount = i < border.count ? border.items[i] : kept.items[i - border.count];
        is_sound = amount >= 0 && amount <= INT32_MAX;
    }
    return is_sound;
}

static void replace_crop(const Conversion *conversion)
{
    Node *node = conversion->node;
    Ints border = node_ints(node, "border"), kept = node_ints(node, "scale");
    int64_t starts[2], ends[2];
    for (size_t i = 0; i < 2; i++) {
        int64_t trimmed = border.items[3 - i];
        starts[i] = border.items[1 - i];
        ends[i] = kept.count ? starts[i] + kept.items[i] : trimmed ? -trimmed : INT64_MAX;
    }
    node_become(node, "Slice", VALUES(node->inputs[0]));
    if (conversion->target > LAST_OPSET_OF_ALL) {
        node_set_constant_ints(node, 1, "starts", starts, 2);
        node_set_constant_ints(node, 2, "ends", ends, 2);
        node_set_constant_ints(node, 3, "axes", INTS(2, 3));
    } else {
        node_set_ints(node, "starts", starts, 2);
        node_set_ints(node, "ends", ends, 2);
        node_set_ints(node, "axes", INTS(2, 3));
    }
}

static void replace_upsample(const Conversion *conversion)
{
    upsample_scales_to_input(conversion);
    upsample_to_resize(conversion);
    if (conversion->target >= OPSET_WITH_RESIZE_MODES)
        resize_state_defaults(conversion);
}

static void rename_only(const Conversion *conversion)
{
    Node *node = conversion->node;
    node_set_operator(node, "", node_is(node, "Scatter") ? "ScatterElements" : "Slice");
}

static const struct {
    const char *op_type;
    int64_t first_opset; /* at which its successor exists */
    Replacement *replace;
} successors[] = {
    {"Affine", OPSET_WITH_BROADCASTS, replace_affine},
    {"Crop", OPSET_WITH_BROADCASTS, replace_crop},
    {"DynamicSlice", 10, rename_only},
    {"ImageScaler", OPSET_WITH_BROADCASTS, replace_image_scaler},
    {"ParametricSoftplus", OPSET_WITH_BROADCASTS, replace_scaled_curve},
    {"Scale", OPSET_WITH_BROADCASTS, replace_scale},
    {"ScaledTanh", OPSET_WITH_BROADCASTS, replace_scaled_curve},
    {"Scatter", 11, rename_only},
    {"Upsample", 10, replace_upsample},
};

static bool fits_last_form(const Node *node)
{
    /* Upsample had its scales as an attribute until the version before. */
    bool is_older = node_is(node, "Upsample") && node_attribute(node, "scales");
    const Signature *last = signature_find("", node->op_type, LAST_OPSET_OF_ALL - is_older);
    return last && !node_misfits(NULL, node, last, NULL) &&
           (!node_is(node, "Crop") || crop_is_sound(node));
}

static Replacement *replacement_for(const Node *node, int64_t opset)
{
    for (size_t i = 0; i < COUNT_OF(successors); i++)
        if (node_is(node, successors[i].op_type) && opset >= successors[i].first_opset &&
            !node_callee(node) && fits_last_form(node))
            return successors[i].replace;
    return NULL;
}

bool node_has_successor(const Node *node)
{
    return replacement_for(node, node_opset(node)) != NULL;
}

const char *experiment_without_successor(const Conversion *conversion)
{
    /* The body of a function can hold no initializer. */
    bool has_one = conversion->facts && replacement_for(conversion->node, conversion->target);
    return has_one ? NULL : "was withdrawn, and has no later form";
}

void experiment_to_successor(const Conversion *conversion)
{
    replacement_for(conversion->node, conversion->target)(conversion);
}

static Status run(PassContext *context, Error *error)
{
    const Facts *facts = NULL;
    FOR_EACH_NODE_DEEP(node, context->model->graph) {
        Replacement *replace = replacement_for(node, node_opset(node));
        if (!replace || (context->only_fatal && !node_breaks_signature(NULL, node, NULL)))
            continue;
        if (!facts)
            TRY(pass_facts(&facts, context, error));
        pass_report(context, "spelled %s in operators that ONNX still has",
                    pass_node_name(context, node));
        replace(&(Conversion){node, facts, LAST_OPSET_OF_ALL, node_opset(node)});
    }
    return STATUS_OK;
}

const Pass withdrawn_operators_pass = {
    .name = "withdrawn-operators",
    .summary = "replace Upsample, Scatter, ImageScaler, Crop and their kin by today's operators",
    .run = run,
};
