/* A quantizer takes a Constant's output for an activation: it calibrates it, and rounds it. */
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"

static const Tensor *tensor_of_strings(Arena *arena, const Bytes *strings, size_t count,
                                       size_t rank)
{
    Tensor *tensor = tensor_new(arena, ELEMENT_STRING, rank, &(int64_t){(int64_t)count});
    if (tensor)
        tensor->strings = arena_copy(arena, strings, count, sizeof *strings);
    return tensor;
}

static const Tensor *as_scalar(Arena *arena, const Tensor *list)
{
    return list ? tensor_reshaped(arena, list, 0, NULL) : NULL;
}

/* NULL for a sparse constant, whose output is dense while a sparse initializer is not. */
static const Tensor *tensor_of(Arena *arena, const Attribute *attribute)
{
    switch (attribute->reference ? ATTRIBUTE_OPAQUE : attribute->kind) {
    case ATTRIBUTE_TENSOR:
        return attribute->tensor->state == TENSOR_SOUND ? attribute->tensor : NULL;
    case ATTRIBUTE_FLOAT:
        return as_scalar(arena, tensor_of_floats(arena, &attribute->real, 1));
    case ATTRIBUTE_FLOATS:
        return tensor_of_floats(arena, attribute->reals, attribute->count);
    case ATTRIBUTE_INT:
        return as_scalar(arena, tensor_of_ints(arena, &attribute->integer, 1));
    case ATTRIBUTE_INTS:
        return tensor_of_ints(arena, attribute->integers, attribute->count);
    case ATTRIBUTE_STRING:
        return tensor_of_strings(arena, &attribute->string, 1, 0);
    case ATTRIBUTE_STRINGS:
        return tensor_of_strings(arena, attribute->strings, attribute->count, 1);
    default:
        return NULL;
    }
}

static void convert(PassContext *context, Node *node)
{
    if (!node_is(node, "Constant") || node->attributes.count != 1 || node->output_count != 1 ||
        !node->outputs[0])
        return;
    const Tensor *tensor = tensor_of(&context->model->arena, &node->attributes.items[0]);
    if (!tensor)
        return;
    pass_report(context, "made an initializer of %s", pass_node_name(context, node));
    node_become_constants(node, &tensor);
}

static Status run(PassContext *context, Error *error)
{
    GraphList graphs = pass_graphs(context);
    for (size_t i = 0; i < graphs.count; i++)
        FOR_EACH_NODE(node, graphs.items[i])
            convert(context, node);
    return model_status(context->model, error);
}

const Pass constant_nodes_pass = {
    .name = "constant-nodes",
    .summary = "turn Constant nodes into initializers",
    .run = run,
};
