#include "passes/device/pixel_input.h"

#include "passes/rewrite.h"

enum { IMAGE_RANK = 3 };

static const Pass pixel_input_pass = {.name = "pixel-input", .summary = "take uint8 pixels"};

/* Applies a number for each channel, unless all are `idle`. */
static Value *apply(const Builder *builder, const char *op_type, Value *pixels,
                    const ImageInput *image, const double *numbers, double idle)
{
    bool are_equal = true;
    for (size_t i = 0; i < image->channels; i++)
        are_equal &= numbers[i] == numbers[0];
    if (are_equal && numbers[0] == idle)
        return pixels;
    size_t rank = are_equal ? 0 : image->is_planar ? IMAGE_RANK : 1;
    Tensor *tensor = tensor_new(&builder->graph->model->arena, ELEMENT_FLOAT, rank,
                                (const int64_t[]){(int64_t)image->channels, 1, 1});
    for (size_t i = 0; tensor && i < tensor->count; i++)
        tensor_set_real(tensor, i, numbers[i]);
    return BUILD(builder, op_type, pixels, build_constant(builder, "normalization", tensor));
}

static void normalize_inside(Graph *graph, Port *port, const ImageInput *image)
{
    const Type *old = port->type;
    Type *type = type_copy(&graph->model->arena, old);
    if (!type)
        return;
    type->element = ELEMENT_UINT8;
    Builder builder = {graph, graph->first, image->name};
    Value *pixels = port->value;
    const Node *first = NULL;
    if (image->is_planar) {
        size_t lead = old->rank - IMAGE_RANK;
        int64_t order[IMAGE_RANK + 1] = {0};
        for (size_t i = 0; i < IMAGE_RANK; i++) {
            size_t source = lead + (i + IMAGE_RANK - 1) % IMAGE_RANK;
            order[lead + i] = (int64_t)source;
            type->dims[source] = old->dims[lead + i];
        }
        pixels = BUILD(&builder, "Transpose", pixels);
        node_set_ints(producer_of(pixels), "perm", order, old->rank);
        first = producer_of(pixels);
    }
    pixels = build_cast(&builder, pixels, ELEMENT_FLOAT);
    first = first ? first : producer_of(pixels);
    pixels = apply(&builder, "Mul", pixels, image, image->gains, 1);
    pixels = apply(&builder, "Add", pixels, image, image->offsets, 0);
    if (old->element != ELEMENT_FLOAT)
        pixels = build_cast(&builder, pixels, old->element);
    if (pixels)
        value_replace_uses_except(port->value, pixels, first);
    value_declare(port->value, NULL);
    port_set_type(port, type);
}

static Status take_pixels(PassContext *context, const ImageInput *image, Error *error)
{
    Graph *graph = context->model->graph;
    Port *port = ports_find(&graph->inputs, graph_find_value(graph, image->name));
    if (!port || !port->type || port->type->rank < IMAGE_RANK || port->type->rank > IMAGE_RANK + 1)
        return fail(error, STATUS_INVALID, "'%s' is not declared as an input of images",
                    image->name);
    if (value_is_output(port->value))
        return fail(error, STATUS_UNSUPPORTED, "'%s' cannot take pixels: it is an output too",
                    image->name);
    normalize_inside(graph, port, image);
    Text type = {0};
    text_append_type(&type, port->type);
    pass_report(context, "made %s %s, and normalized it inside",
                pass_value_name(context, port->value), text_finish(&type, &context->scratch));
    return pass_status(context, error);
}

Status model_take_pixels(Model *model, const ImageInputs *inputs, ChangeLog *log, Error *error)
{
    PassContext context = {.model = model, .log = log, .pass = &pixel_input_pass};
    Status status = STATUS_OK;
    for (size_t i = 0; i < inputs->count && status == STATUS_OK; i++)
        status = take_pixels(&context, &inputs->items[i], error);
    pass_context_close(&context);
    return status;
}
