/* Pictures and real numbers, for a model whose inputs were made integers. */
#include <math.h>

#include "data/contents.h"
#include "ir/query.h"
#include "passes/device/integer_ports.h"

static void note_grids(Dataset *dataset, const Model *model, const Model *real)
{
    for (size_t i = 0; i < model->graph->inputs.count; i++) {
        const Port *stored = &model->graph->inputs.items[i], *port = &real->graph->inputs.items[i];
        IntegerInput input;
        if (!port->type || port->type->element == stored->type->element ||
            !encoding_grid(&input.grid, output_encoding(value_only_user(port->value))))
            continue;
        input.name = arena_strdup(&dataset->arena, port->value->name);
        VECTOR_PUSH(&dataset->arena, &dataset->integer_inputs, input);
    }
}

static Status open_on_reals(Dataset **dataset, const Model *model, Model *real,
                            const DataOptions *options, Error *error)
{
    TRY(model_restore_floats(real, error));
    TRY(dataset_open(dataset, real, options, error));
    note_grids(*dataset, model, real);
    return arena_status(&(*dataset)->arena, error);
}

Status dataset_open_quantizing(Dataset **dataset, const Model *model, const DataOptions *options,
                               Error *error)
{
    if (!model_metadata(model, PORTS_METADATA_KEY))
        return dataset_open(dataset, model, options, error);
    Model *real;
    TRY(model_clone(&real, model, error));
    Status status = open_on_reals(dataset, model, real, options, error);
    model_free(real);
    /* The arrays may be the very integers. */
    if (status == STATUS_INVALID && dataset_open(dataset, model, options, &(Error){0}) == STATUS_OK)
        return STATUS_OK;
    return status;
}

static const Tensor *quantized(Arena *arena, const Tensor *reals, Grid grid)
{
    Tensor *integers = tensor_new(arena, grid.type, reals->rank, reals->dims);
    for (size_t i = 0; integers && i < reals->count; i++) {
        double real = fmin(fmax(tensor_real(reals, i), grid.low), grid.high);
        tensor_set_int(integers, i, (int64_t)nearbyint(real / grid.step) + grid.zero_point);
    }
    return integers;
}

void sample_quantize(Sample *sample, Arena *arena, const Dataset *dataset)
{
    for (size_t i = 0; i < sample->inputs.count; i++) {
        NamedTensor *fed = &sample->inputs.items[i];
        for (size_t k = 0; fed->tensor && k < dataset->integer_inputs.count; k++)
            if (same_string(fed->name, dataset->integer_inputs.items[k].name))
                fed->tensor = quantized(arena, fed->tensor, dataset->integer_inputs.items[k].grid);
    }
}
