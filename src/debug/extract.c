#include "debug/extract.h"

#include <fnmatch.h>

#include "base/path.h"
#include "base/suggest.h"
#include "data/array/npz_writer.h"
#include "debug/capture.h"
#include "debug/part.h"
#include "ir/query.h"

enum { LONGEST_STEM = 200 };

/* Inputs, weights and what the nodes compute, in subgraphs too. */
static ValueList list_values(Arena *arena, const Model *model)
{
    ValueList values = {0};
    GraphList graphs = graph_list_deep(arena, model->graph);
    for (size_t i = 0; i < graphs.count; i++) {
        const Graph *graph = graphs.items[i];
        for (size_t k = 0; k < graph->inputs.count; k++)
            VECTOR_PUSH(arena, &values, graph->inputs.items[k].value);
        FOR_EACH_INITIALIZER(value, graph)
            if (!value->is_input)
                VECTOR_PUSH(arena, &values, value);
        FOR_EACH_NODE(node, graph)
            for (size_t k = 0; k < node->output_count; k++)
                if (node->outputs[k])
                    VECTOR_PUSH(arena, &values, node->outputs[k]);
    }
    return values;
}

/* A weight must be named in full, or a pattern for a block would bring them into every file. */
static bool value_fits(const Value *value, const char *pattern)
{
    return same_string(value->name, pattern) ||
           (value->producer && same_string(value->producer->name, pattern)) ||
           (!value->initializer && fnmatch(pattern, value->name, 0) == 0);
}

static Status check_pattern(const ValueList *values, const char *pattern, Error *error)
{
    Suggestions suggestions = {.typed = pattern};
    for (size_t i = 0; i < values->count; i++) {
        if (value_fits(values->items[i], pattern))
            return STATUS_OK;
        suggestions_offer(&suggestions, values->items[i]->name);
    }
    error_set(error, STATUS_INVALID, "no tensor or node is named '%s'", pattern);
    error_hint(error, "onnx-shapes lists them");
    return suggestions_hint(&suggestions, error);
}

Status extraction_check_patterns(const Extraction *extraction, const Model *model, Error *error)
{
    if (extraction->patterns.count == 0)
        return STATUS_OK;
    Model *prepared;
    TRY(model_clone_inlined(&prepared, model, error));
    Arena arena = {0};
    ValueList values = list_values(&arena, prepared ? prepared : model);
    Status status = arena_status(&arena, error);
    for (size_t i = 0; status == STATUS_OK && i < extraction->patterns.count; i++)
        status = check_pattern(&values, extraction->patterns.items[i], error);
    arena_free(&arena);
    model_free(prepared);
    return status;
}

const char *extraction_path(Arena *arena, const Extraction *extraction, size_t sample)
{
    const char *name = path_base(dataset_sample_name(extraction->dataset, sample));
    int length = (int)MIN(path_extension(name) - name, LONGEST_STEM);
    return path_join(arena, extraction->folder,
                     arena_printf(arena, "%04zu-%.*s.npz", sample, length, name));
}

Status extraction_save_outputs(void *user, size_t sample, const TensorList *outputs, Error *error)
{
    Arena arena = {0};
    const char *path = extraction_path(&arena, user, sample);
    Status status = arena_status(&arena, error);
    if (status == STATUS_OK)
        status = npz_write_file(path, outputs, error);
    arena_free(&arena);
    return status;
}

static WantedList choose_values(Extraction *extraction, Arena *arena, const Model *model)
{
    WantedList wanted = {0};
    ValueList values = list_values(arena, model);
    for (size_t i = 0; i < values.count; i++) {
        const Value *value = values.items[i];
        bool is_named = false;
        for (size_t k = 0; !is_named && k < extraction->patterns.count; k++)
            is_named = value_fits(value, extraction->patterns.items[k]);
        if (is_named)
            VECTOR_PUSH(arena, &extraction->tensors,
                        (NamedSummary){.name = arena_strdup(arena, value->name)});
        if (is_named ||
            (extraction->patterns.count == 0 && ports_find(&model->graph->outputs, value)))
            VECTOR_PUSH(arena, &wanted, (Wanted){value, LAST_SIGHTING});
    }
    return wanted;
}

static void want_inputs_of_origin(WantedList *wanted, Arena *arena, const Origin *origin)
{
    for (size_t i = 0; origin->node && i < origin->node->input_count; i++)
        if (origin->node->inputs[i] && origin->inputs[i].sightings > 0)
            VECTOR_PUSH(arena, wanted,
                        (Wanted){origin->node->inputs[i], origin->inputs[i].sightings - 1});
}

static Status keep_tensors(Extraction *extraction, Capture *capture, const WantedList *wanted,
                           size_t sample, Error *error)
{
    TensorList tensors = {0};
    for (size_t i = 0; i < wanted->count; i++) {
        const Tensor *tensor = capture->tensors[i];
        VECTOR_PUSH(&capture->arena, &tensors, (NamedTensor){wanted->items[i].value->name, tensor});
        if (tensor && i < extraction->tensors.count) {
            TensorSummary summary = tensor_summarize(tensor);
            summary_add(&extraction->tensors.items[i].summary, &summary);
            tensor_release(tensor, 0, tensor->count);
        }
    }
    TRY(arena_status(&capture->arena, error));
    return extraction->folder ? extraction_save_outputs(extraction, sample, &tensors, error)
                              : STATUS_OK;
}

static Status extract_sample(Extraction *extraction, const Diagnosis *diagnosis,
                             const WantedList *wanted, size_t index, Error *error)
{
    Arena arena = {0};
    Sample sample;
    Capture capture = {0};
    Status status = dataset_load(&sample, &arena, extraction->dataset, index, error);
    if (status == STATUS_OK && !sample.is_skipped)
        status = capture_tensors(&capture, extraction->sandbox, diagnosis->prepared,
                                 diagnosis->facts, &sample.inputs, wanted, error);
    if (status == STATUS_OK && !sample.is_skipped)
        status = keep_tensors(extraction, &capture, wanted, index, error);
    capture_free(&capture);
    arena_free(&arena);
    return status;
}

Status extraction_finish(Extraction *extraction, Arena *arena, const Diagnosis *diagnosis,
                         Error *error)
{
    const Symptom *symptom = &diagnosis->inspection.symptom;
    if (!diagnosis->prepared || symptom->is_at_load)
        return STATUS_OK;
    /* The optimizer is examined after every sample has run. */
    bool is_cut_short = symptom->kind != FAULT_NONE && symptom->kind != FAULT_OPTIMIZER;
    size_t count = is_cut_short ? symptom->sample + 1 : dataset_count(extraction->dataset);
    WantedList wanted = choose_values(extraction, arena, diagnosis->prepared);
    for (size_t index = 0; index < count; index++) {
        bool is_failing = is_cut_short && index == symptom->sample;
        if (is_failing)
            want_inputs_of_origin(&wanted, arena, &diagnosis->origin);
        TRY(arena_status(arena, error));
        if (extraction->patterns.count > 0 || (is_failing && extraction->folder)) {
            TRY(extract_sample(extraction, diagnosis, &wanted, index, error));
            progress_report(extraction->sandbox->progress, "fetching tensors", index + 1, count);
        }
        const char *path = extraction->folder ? extraction_path(arena, extraction, index) : NULL;
        if (path && path_exists(path))
            VECTOR_PUSH(arena, &extraction->files, path);
    }
    return arena_status(arena, error);
}
