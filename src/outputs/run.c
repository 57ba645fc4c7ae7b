#include "outputs/run.h"

ModelRun run_of(const Sample *sample, const TensorList *outputs)
{
    const Tensor *input = sample->inputs.count > 0 ? sample->inputs.items[0].tensor : NULL;
    return (ModelRun){.sample = sample->index,
                      .name = sample->name,
                      .pictures = sample->pictures.items,
                      .picture_count = sample->pictures.count,
                      .input_rank = input ? input->rank : 0,
                      .input_dims = input ? input->dims : NULL,
                      .outputs = *outputs};
}

ModelRun run_copy(Arena *arena, const ModelRun *run)
{
    ModelRun copy = *run;
    Picture *pictures = arena_copy(arena, run->pictures, run->picture_count, sizeof *pictures);
    for (size_t i = 0; pictures && i < run->picture_count; i++)
        pictures[i].image.pixels = NULL;
    copy.pictures = pictures;
    copy.input_dims = arena_copy(arena, run->input_dims, run->input_rank, sizeof(int64_t));
    copy.outputs = (TensorList){0};
    for (size_t i = 0; i < run->outputs.count; i++) {
        NamedTensor output = run->outputs.items[i];
        VECTOR_PUSH(arena, &copy.outputs,
                    (NamedTensor){arena_strdup(arena, output.name),
                                  output.tensor ? tensor_copy(arena, output.tensor) : NULL});
    }
    return copy;
}

enum { BATCHED_RANK = 4, MOST_COLOURS = 4 };

ImageSize run_input_size(const ModelRun *run)
{
    if (run->picture_count > 0)
        return run->pictures[0].input_size;
    if (run->input_rank + 1 < BATCHED_RANK)
        return (ImageSize){1, 1};
    const int64_t *dims = run->input_dims + run->input_rank - 3;
    dims += dims[0] <= MOST_COLOURS;
    return (ImageSize){.width = (size_t)MAX(dims[1], 1), .height = (size_t)MAX(dims[0], 1)};
}

size_t run_batch(const ModelRun *run)
{
    return run->input_rank >= BATCHED_RANK ? (size_t)MAX(run->input_dims[0], 1) : 1;
}
