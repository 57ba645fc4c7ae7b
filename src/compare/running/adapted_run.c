#include "compare/running/adapted_run.h"

#include "analysis/flow/layers.h"

enum { IMAGE_RANK = 3 };

static ElementType input_type(const Model *model, const char *name)
{
    for (size_t i = 0; i < model->graph->inputs.count; i++) {
        const Port *port = &model->graph->inputs.items[i];
        if (port->type && same_string(port->value->name, name))
            return port->type->element;
    }
    return ELEMENT_FLOAT;
}

static const Tensor *normalized(Arena *arena, const Tensor *pixels, const ImageInput *image,
                                ElementType type)
{
    int64_t dims[MAX_RANK];
    size_t lead = pixels->rank - IMAGE_RANK;
    for (size_t axis = 0; axis < pixels->rank; axis++)
        dims[image->is_planar && axis >= lead ? lead + (axis - lead + 1) % IMAGE_RANK : axis] =
            pixels->dims[axis];
    size_t area = (size_t)(pixels->dims[lead] * pixels->dims[lead + 1]), depth = image->channels;
    Tensor *result = tensor_new(arena, type, pixels->rank, dims);
    for (size_t i = 0; result && i < result->count; i++) {
        size_t channel = i % depth, place = i / depth;
        size_t index =
            image->is_planar ? (place / area * depth + channel) * area + place % area : i;
        tensor_set_real(result, index,
                        tensor_real(pixels, i) * image->gains[channel] + image->offsets[channel]);
    }
    return result;
}

TensorList pixels_normalize(Arena *arena, const Model *model, const ImageInputs *images,
                            const TensorList *inputs)
{
    TensorList result = {0};
    for (size_t i = 0; i < inputs->count; i++) {
        NamedTensor input = inputs->items[i];
        for (size_t k = 0; k < images->count; k++)
            if (same_string(images->items[k].name, input.name))
                input.tensor = normalized(arena, input.tensor, &images->items[k],
                                          input_type(model, input.name));
        VECTOR_PUSH(arena, &result, input);
    }
    return result;
}

static Tensor *with_rows(Arena *arena, const Tensor *like, int64_t rows)
{
    int64_t dims[MAX_RANK];
    memcpy(dims, like->dims, like->rank * sizeof *dims);
    dims[0] = rows;
    return tensor_new(arena, like->type, like->rank, dims);
}

int64_t batch_unlike_pictures(const Model *model, const Sample *sample)
{
    const PortList *ports = &model->graph->inputs;
    const Type *type = ports->count > 0 ? ports->items[0].type : NULL;
    if (sample->pictures.count == 0 || !type || type->rank != IMAGE_RANK + 1)
        return 0;
    const Tensor *images = sample->inputs.items[0].tensor;
    bool differs = images && images->rank == type->rank && images->dims[0] != type->dims[0].value;
    return differs ? MAX(type->dims[0].value, 0) : 0;
}

TensorList batch_of(Arena *arena, const TensorList *inputs, int64_t first, int64_t batch)
{
    TensorList piece = {0};
    for (size_t i = 0; i < inputs->count; i++) {
        const Tensor *whole = inputs->items[i].tensor;
        Tensor *part = whole->rank > 0 ? with_rows(arena, whole, batch) : NULL;
        for (int64_t row = 0; part && row < batch; row++) {
            size_t size = part->payload.size / (size_t)batch;
            memcpy((uint8_t *)tensor_data(part) + (size_t)row * size,
                   whole->payload.data + (size_t)((first + row) % whole->dims[0]) * size, size);
        }
        VECTOR_PUSH(arena, &piece, (NamedTensor){inputs->items[i].name, part ? part : whole});
    }
    return piece;
}

typedef struct {
    Results *stacked;
    const Model *model;
    Layers layers;
    int64_t batch, total;
} Stack;

/* An output that no sample's contents reach, such as the anchors, is that of the first piece. */
static Tensor *room_for(const Stack *stack, const Tensor *own, size_t output)
{
    const Value *value = stack->model->graph->outputs.items[output].value;
    if (!tensor_is_readable(own))
        return NULL;
    if (own->rank == 0 || !stack->layers.streams[value->id].is_activation)
        return tensor_copy(&stack->stacked->arena, own);
    return with_rows(&stack->stacked->arena, own, own->dims[0] / stack->batch * stack->total);
}

static void stack_piece(const Stack *stack, const TensorList *outputs, int64_t first)
{
    Arena *arena = &stack->stacked->arena;
    TensorList *all = &stack->stacked->outputs;
    for (size_t i = 0; i < outputs->count; i++) {
        NamedTensor output = outputs->items[i];
        if (first == 0)
            VECTOR_PUSH(
                arena, all,
                (NamedTensor){arena_strdup(arena, output.name), room_for(stack, output.tensor, i)});
        Tensor *room = arena->failed ? NULL : (Tensor *)all->items[i].tensor;
        if (!room)
            continue;
        Bytes piece = output.tensor->payload;
        size_t start = piece.size * (size_t)(first / stack->batch);
        if (start < room->payload.size)
            memcpy((uint8_t *)tensor_data(room) + start, piece.data,
                   MIN(piece.size, room->payload.size - start));
    }
}

Status session_run_in_batches(Results *results, const Session *session, const Model *model,
                              int64_t batch, const TensorList *inputs, Error *error)
{
    *results = (Results){0};
    Arena *arena = &results->arena;
    Stack stack = {.stacked = results, .model = model, .batch = batch};
    if (!layers_find(&stack.layers, arena, model))
        return fail_memory(error);
    for (size_t i = 0; i < inputs->count; i++)
        if (inputs->items[i].tensor->rank > 0)
            stack.total = inputs->items[i].tensor->dims[0];
    for (int64_t first = 0; first < stack.total; first += batch) {
        TensorList piece = batch_of(arena, inputs, first, batch);
        TRY(arena_status(arena, error));
        Results own;
        Status status = session_run(&own, session, &piece, error);
        if (status == STATUS_OK)
            stack_piece(&stack, &own.outputs, first);
        results_free(&own);
        TRY(status);
    }
    return arena_status(arena, error);
}
