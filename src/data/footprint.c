/* The memory that one sample takes while a model runs on it. */
#include "data/contents.h"
#include "infer/cost.h"

/*
 * The runtime holds up to half as much again as the tensors that are alive at once, and a
 * comparison runs two models. A JPEG unpacks to about ten times its size.
 */
enum { RUN_GROWTH = 3, PICTURE_GROWTH = 10 };

typedef struct {
    Arena arena;
    const Model *model;
    const Facts *facts;
    Bindings sizes;
    double bytes;
} Estimate;

static void bind_input(Estimate *estimate, const char *name, size_t rank, const int64_t *dims)
{
    const PortList *inputs = &estimate->model->graph->inputs;
    for (size_t i = 0; i < inputs->count; i++) {
        const Fact *fact = fact_of(estimate->facts, inputs->items[i].value);
        if (!same_string(inputs->items[i].value->name, name) || fact->rank != rank)
            continue;
        for (size_t axis = 0; axis < rank; axis++)
            if (expr_is_symbol(fact->dims[axis]))
                VECTOR_PUSH(&estimate->arena, &estimate->sizes.list,
                            (Binding){fact->dims[axis], dims[axis]});
    }
}

/* Sizes may differ from file to file, so the largest stands for all. */
static const Item *largest_item(const Dataset *dataset, const DataSource *source)
{
    const Item *largest = row_item(&dataset->rows.items[0], source);
    for (size_t i = 1; i < dataset->rows.count; i++) {
        const Item *item = row_item(&dataset->rows.items[i], source);
        largest = item->file->size > largest->file->size ? item : largest;
    }
    return largest;
}

static Status bind_source(Estimate *estimate, const Dataset *dataset, const DataSource *source,
                          Error *error)
{
    const Item *item = largest_item(dataset, source);
    const Preprocessing *form = &source->preprocessing;
    if (source->has_images) {
        estimate->bytes += (double)item->file->size * (double)form->batch * PICTURE_GROWTH;
        bind_input(estimate, source->inputs.items[0]->name, form->rank, form->dims);
        return STATUS_OK;
    }
    /* Any other fault is met, and reported, when the sample is loaded. */
    TensorList arrays = {0};
    bool is_damaged;
    if (source_read_arrays(&arrays, &is_damaged, &estimate->arena, source, item, error) ==
        STATUS_NO_MEMORY)
        return STATUS_NO_MEMORY;
    for (size_t i = 0; i < arrays.count; i++) {
        const Tensor *array = arrays.items[i].tensor;
        bind_input(estimate, arrays.items[i].name, array->rank, array->dims);
    }
    return STATUS_OK;
}

static Status estimate_run(Estimate *estimate, const Dataset *dataset, Error *error)
{
    for (size_t i = 0; i < dataset->sources.count; i++)
        TRY(bind_source(estimate, dataset, &dataset->sources.items[i], error));
    for (size_t i = 0; dataset_is_random(dataset) && i < dataset->inputs.count; i++) {
        const Input *input = dataset->inputs.items[i];
        bind_input(estimate, input->name, input->rank, input->dims);
    }
    estimate->bytes +=
        RUN_GROWTH * model_cost(&estimate->arena, estimate->facts, &estimate->sizes).peak_bytes;
    TRY(facts_status(estimate->facts, error));
    return arena_status(&estimate->arena, error);
}

Status dataset_estimate_footprint(Dataset *dataset, const Model *model, Error *error)
{
    Facts *facts;
    TRY(facts_infer(&facts, model, error));
    Estimate estimate = {.model = model, .facts = facts, .sizes.other_inputs = 1};
    Status status = estimate_run(&estimate, dataset, error);
    dataset->footprint = estimate.bytes;
    arena_free(&estimate.arena);
    facts_free(facts);
    return status;
}

double dataset_footprint(const Dataset *dataset)
{
    return dataset->footprint;
}
