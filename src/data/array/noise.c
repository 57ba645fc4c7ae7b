#include "data/array/noise.h"

#include "base/random.h"
#include "data/image/assume.h"
#include "infer/example.h"

/* The free size is a multiple of every common stride. */
enum { IMAGE_BATCH_RANK = 4, USUAL_SIZE = 32, MOST_NOISE_SIZE = 1 << 30 };

static bool is_image_batch(const Input *input)
{
    return input->rank == IMAGE_BATCH_RANK && input_takes_images(input);
}

static Status fix_sizes(Input *input, Table *named, Arena *arena, const Model *model,
                        const ImageOptions *options, Error *error)
{
    if (!input->has_shape)
        return fail(error, STATUS_INVALID,
                    "input '%s' declares no shape, so no random sample can be made for it",
                    input->name);
    bool is_image = is_image_batch(input);
    Preprocessing image;
    if (is_image)
        TRY(preprocessing_choose(&image, arena, model, input, options, error));
    for (size_t axis = 0; axis < input->rank; axis++) {
        if (input->dims[axis] != FREE_SIZE)
            continue;
        const char *name = input->dim_names[axis];
        const int64_t *earlier = name ? table_get(named, name) : NULL;
        int64_t usual = axis == 0 && input->rank > 1 ? 1 : USUAL_SIZE;
        input->dims[axis] = earlier ? *earlier : is_image ? image.dims[axis] : usual;
        if (name)
            table_put(named, arena, name, &input->dims[axis]);
    }
    return arena_status(arena, error);
}

static const Fact *fact_of_input(const Facts *facts, const Model *model, const Input *input)
{
    const PortList *ports = &model->graph->inputs;
    for (size_t i = 0; i < ports->count; i++)
        if (same_string(ports->items[i].value->name, input->name))
            return fact_of(facts, ports->items[i].value);
    return fact_of(facts, NULL);
}

/* Moves the usual sizes to the nearest that the model's conditions allow. */
static Status obey_conditions(InputList *inputs, Arena *arena, const Model *model, Error *error)
{
    Facts *facts;
    TRY(facts_infer(&facts, model, error));
    Bindings usual = {0};
    for (size_t i = 0; i < inputs->count; i++) {
        const Input *input = inputs->items[i];
        const Fact *fact = fact_of_input(facts, model, input);
        for (size_t axis = 0; axis < MIN(fact->rank, input->rank); axis++)
            if (expr_input_name(fact->dims[axis]))
                VECTOR_PUSH(arena, &usual.list, (Binding){fact->dims[axis], input->dims[axis]});
    }
    Bindings allowed = facts_example_sizes(
        arena, facts,
        (SizeWishes){.batch = 1, .side = USUAL_SIZE, .length = USUAL_SIZE, .named = &usual});
    for (size_t i = 0; i < inputs->count; i++) {
        Input *input = inputs->items[i];
        const Fact *fact = fact_of_input(facts, model, input);
        int64_t size;
        for (size_t axis = 0; axis < MIN(fact->rank, input->rank); axis++)
            if (expr_evaluate(&size, fact->dims[axis], &allowed))
                input->dims[axis] = size;
    }
    Status status = facts_status(facts, error);
    facts_free(facts);
    return status == STATUS_OK ? arena_status(arena, error) : status;
}

static Status require_small(const Input *input, Error *error)
{
    size_t count, size;
    if (!tensor_measure(&count, &size, input->element, input->rank, input->dims) ||
        size > MOST_NOISE_SIZE)
        return fail(error, STATUS_INVALID,
                    "a random sample for input '%s', %s, would be over the limit of 1 GiB",
                    input->name, input->shown);
    return STATUS_OK;
}

Status noise_choose_sizes(InputList *inputs, Arena *arena, const Model *model,
                          const ImageOptions *options, Error *error)
{
    Table named = {0};
    bool has_free_size = false;
    for (size_t i = 0; i < inputs->count; i++) {
        for (size_t axis = 0; axis < inputs->items[i]->rank; axis++)
            has_free_size |= inputs->items[i]->dims[axis] == FREE_SIZE;
        TRY(fix_sizes(inputs->items[i], &named, arena, model, options, error));
    }
    if (has_free_size && options->size.height == 0)
        TRY(obey_conditions(inputs, arena, model, error));
    for (size_t i = 0; i < inputs->count; i++)
        TRY(require_small(inputs->items[i], error));
    return STATUS_OK;
}

/* Wide integers are usually indices, masks or lengths, for which only 0 and 1 are safe. */
static double draw(Random *random, const Tensor *tensor, bool is_image)
{
    if (element_is_float(tensor->type))
        return is_image ? random_unit(random) : random_normal(random);
    if (tensor->type == ELEMENT_UINT8)
        return (double)random_between(random, 0, UINT8_MAX);
    if (tensor->type == ELEMENT_INT8)
        return (double)random_between(random, INT8_MIN, INT8_MAX);
    return tensor->count == 1 && tensor->type != ELEMENT_BOOL
               ? 1
               : (double)random_between(random, 0, 1);
}

Status noise_make(TensorList *tensors, Arena *arena, const InputList *inputs, size_t seed,
                  Error *error)
{
    Random random = {seed};
    for (size_t i = 0; i < inputs->count; i++) {
        const Input *input = inputs->items[i];
        bool is_image = is_image_batch(input);
        Tensor *tensor = tensor_new(arena, input->element, input->rank, input->dims);
        for (size_t k = 0; tensor && k < tensor->count; k++)
            tensor_set_real(tensor, k, draw(&random, tensor, is_image));
        VECTOR_PUSH(arena, tensors, (NamedTensor){input->name, tensor});
    }
    return arena_status(arena, error);
}
