#include "data/array/array_feed.h"

#include "data/image/assume.h"

static Array *find_array(const ArrayFile *file, const InputList *inputs, size_t place)
{
    Array *arrays = file->arrays.items;
    for (size_t i = 0; i < file->arrays.count; i++)
        if (same_string(arrays[i].name, inputs->items[place]->name))
            return &arrays[i];
    bool goes_by_place = file->is_ordered || (inputs->count == 1 && file->arrays.count == 1);
    if (goes_by_place && place < file->arrays.count && !inputs_find(inputs, arrays[place].name))
        return &arrays[place];
    return NULL;
}

static Status fail_absent(ArrayFeed *feed, const Input *input, Error *error)
{
    Text names = {0};
    for (size_t i = 0; i < feed->file.arrays.count; i++)
        if (feed->file.arrays.items[i].name[0])
            text_printf(&names, "%s'%s'", names.length > 0 ? ", " : "",
                        feed->file.arrays.items[i].name);
    const char *held = text_finish(&names, &feed->file.arena);
    TRY(arena_status(&feed->file.arena, error));
    error_set(error, STATUS_INVALID, "has no array for input '%s'%s%s", input->name,
              held[0] ? ", only " : "", held);
    return error_hint(
        error, "name the arrays of a .npz after the inputs, or give --data NAME=PATH for each");
}

static bool has_free_batch(const Input *input)
{
    if (input->rank == 0 || input->dims[0] != FREE_SIZE)
        return false;
    const char *name = input->dim_names[0];
    return (name && strcasestr(name, "batch")) || (input->rank == 4 && input_takes_images(input));
}

/* Whether the array is one sample, one without its batch axis, or a stack of samples. */
static bool choose_cut(ArrayBinding *binding, bool is_alone)
{
    const Input *input = binding->input;
    const ArrayHeader *header = &binding->array->header;
    bool can_be_stack = header->rank > 0 && header->size > 0;
    if (input_accepts_shape(input, header->rank, header->dims)) {
        binding->rows = can_be_stack && is_alone && has_free_batch(input);
        return true;
    }
    int64_t dims[MAX_RANK + 1] = {1};
    memcpy(dims + 1, header->dims, sizeof header->dims);
    if (input_accepts_shape(input, header->rank + 1, dims)) {
        binding->new_axes = 1;
        return true;
    }
    if (can_be_stack && input_accepts_shape(input, header->rank - 1, header->dims + 1)) {
        *binding = (ArrayBinding){input, binding->array, .rows = 1, .new_axes = -1};
        return true;
    }
    dims[1] = input->dims[0];
    binding->rows = (size_t)input->dims[0];
    return can_be_stack && input->rank > 1 && input->dims[0] > 0 &&
           header->dims[0] >= input->dims[0] && input_accepts_shape(input, header->rank, dims + 1);
}

/* Integers for a float input are most likely pixels that were never scaled. */
static bool converts(ElementType from, ElementType to)
{
    return element_is_float(from) == element_is_float(to);
}

static Status fail_misfit(const ArrayBinding *binding, Error *error)
{
    const ArrayHeader *header = &binding->array->header;
    Text shape = {0};
    text_append_dims(&shape, header->rank, header->dims);
    Status status = text_status(&shape, error);
    if (status == STATUS_OK)
        status = fail(error, STATUS_INVALID, "the array is %s%s, but input '%s' is %s",
                      element_name(header->type), text_string(&shape), binding->input->name,
                      binding->input->shown);
    text_free(&shape);
    return status;
}

static Status bind_input(ArrayFeed *feed, const InputList *inputs, size_t place, bool is_alone,
                         Error *error)
{
    ArrayBinding binding = {inputs->items[place], find_array(&feed->file, inputs, place), 0, 0};
    if (!binding.array)
        return fail_absent(feed, binding.input, error);
    feed->is_damaged = array_file_describe(&feed->file, binding.array, error) != STATUS_OK;
    if (feed->is_damaged)
        return error->status;
    if (!converts(binding.array->header.type, binding.input->element) ||
        !choose_cut(&binding, is_alone))
        return fail_misfit(&binding, error);
    size_t samples = binding.rows > 0 ? (size_t)binding.array->header.dims[0] / binding.rows : 1;
    if (samples > 1 && feed->samples > 1 && samples != feed->samples)
        return fail(error, STATUS_INVALID,
                    "holds %zu samples for input '%s', but %zu for those before it", samples,
                    binding.input->name, feed->samples);
    feed->samples = MAX(feed->samples, samples);
    VECTOR_PUSH(&feed->file.arena, &feed->bindings, binding);
    return arena_status(&feed->file.arena, error);
}

Status array_feed_open(ArrayFeed *feed, const DataFile *source, const InputList *inputs,
                       bool is_alone, Error *error)
{
    *feed = (ArrayFeed){.path = source->path};
    feed->is_damaged = array_file_open(&feed->file, source, error) != STATUS_OK;
    if (feed->is_damaged)
        return error->status;
    for (size_t place = 0; place < inputs->count; place++)
        if (bind_input(feed, inputs, place, is_alone, error) != STATUS_OK)
            return error_prefix(error, "%s", feed->path);
    return STATUS_OK;
}

void array_feed_close(ArrayFeed *feed)
{
    array_file_close(&feed->file);
}

bool array_feed_is_compressed(const ArrayFeed *feed)
{
    for (size_t i = 0; i < feed->bindings.count; i++)
        if (!feed->bindings.items[i].array->is_compressed)
            return false;
    return true;
}

Status array_feed_unpack(ArrayFeed *feed, Error *error)
{
    for (size_t i = 0; i < feed->bindings.count; i++)
        if (array_file_unpack(&feed->file, feed->bindings.items[i].array, error) != STATUS_OK)
            return error_prefix(error, "%s", feed->path);
    return STATUS_OK;
}

static Status convert(Tensor **tensor, Arena *arena, const Input *input, Error *error)
{
    const Tensor *from = *tensor;
    Tensor *to = tensor_new(arena, input->element, from->rank, from->dims);
    TRY(arena_status(arena, error));
    for (size_t i = 0; i < from->count; i++) {
        if (element_is_float(to->type)) {
            tensor_set_real(to, i, tensor_real(from, i));
            continue;
        }
        tensor_set_int(to, i, tensor_int(from, i));
        if (tensor_real(to, i) != tensor_real(from, i))
            return fail(error, STATUS_INVALID, "%.0f does not fit input '%s', which is %s",
                        tensor_real(from, i), input->name, input->shown);
    }
    *tensor = to;
    return STATUS_OK;
}

static Status read_binding(const Tensor **result, Arena *arena, ArrayFeed *feed,
                           const ArrayBinding *binding, size_t sample, Error *error)
{
    bool is_stack = binding->rows > 0 && (size_t)binding->array->header.dims[0] / binding->rows > 1;
    RowRange rows = {is_stack ? sample * binding->rows : 0, binding->rows};
    Tensor *tensor;
    if (array_file_read(&tensor, arena, &feed->file, binding->array, binding->rows ? &rows : NULL,
                        error) != STATUS_OK) {
        feed->is_damaged = true;
        return error->status;
    }
    if (tensor->type != binding->input->element)
        TRY(convert(&tensor, arena, binding->input, error));
    int64_t dims[MAX_RANK + 1] = {1};
    for (size_t axis = 0; axis < tensor->rank; axis++)
        dims[axis + 1] = tensor->dims[axis];
    size_t rank = tensor->rank + (binding->new_axes > 0) - (binding->new_axes < 0);
    *result = tensor_reshaped(arena, tensor, rank, dims + 1 - binding->new_axes);
    return arena_status(arena, error);
}

Status array_feed_read(TensorList *tensors, Arena *arena, ArrayFeed *feed, size_t sample,
                       Error *error)
{
    for (size_t i = 0; i < feed->bindings.count; i++) {
        const ArrayBinding *binding = &feed->bindings.items[i];
        NamedTensor named = {.name = binding->input->name};
        if (read_binding(&named.tensor, arena, feed, binding, sample, error) != STATUS_OK)
            return error_prefix(error, "%s", feed->path);
        VECTOR_PUSH(arena, tensors, named);
    }
    return arena_status(arena, error);
}
