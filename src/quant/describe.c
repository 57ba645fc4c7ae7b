#include "quant/describe.h"

#include "analysis/flow/quantized.h"
#include "data/pixels.h"
#include "data/ultralytics.h"
#include "io/io.h"
#include "ir/query.h"
#include "quant/ort/head_split.h"
#include "target/fusion.h"

static bool has_integer_kernel(const Candidate *candidate, const Node *node)
{
    const QuantOptions *options = candidate->recipe.options;
    const Node *copy = candidate->model->nodes.items[node->id];
    NodePrecision precision = node_choice(&candidate->recipe, node)->precision;
    if (precision == PRECISION_HALF)
        return false;
    if (copy->is_removed || !node_is_weighted(node) || !options->target->fuses_qdq_groups)
        return precision >= PRECISION_DYNAMIC || node_was_quantized(node) ||
               node_has_trait(node, OP_QUANTIZED);
    return node_fusion(copy, options->target).obstacle == FUSED;
}

void describe_layers(QuantResult *result, const Candidate *candidate)
{
    const Recipe *recipe = &candidate->recipe;
    double work = 0, integer_work = 0;
    FOR_EACH_PLANNED_NODE(node, recipe->prepared) {
        if (!node_is_layer(node))
            continue;
        double own = notes_of(recipe->prepared, node)->work;
        /* A branch that no sample took says nothing of the time that a run takes. */
        if (node->graph->owner && node_choice(recipe, node)->reason == FLOAT_UNSEEN)
            own = 0;
        work += own;
        integer_work +=
            has_integer_kernel(candidate, node) ? own * (1 - float_field_share(recipe, node)) : 0;
        result->layers++;
        result->integer_layers +=
            node_choice(recipe, node)->precision != PRECISION_FLOAT || node_was_quantized(node);
        result->dynamic_layers += node_choice(recipe, node)->precision == PRECISION_DYNAMIC;
        result->weights_only_layers += node_choice(recipe, node)->precision == PRECISION_WEIGHTS;
        result->equalized_layers +=
            reads_integers(recipe, node) && value_choice(recipe, node->inputs[0])->factors;
    }
    result->integer_share = work > 0 ? integer_work / work : 0;
}

static void list_float_nodes(QuantResult *result, const Recipe *recipe)
{
    Arena *arena = &result->arena;
    FOR_EACH_PLANNED_NODE(node, recipe->prepared) {
        FloatReason reason = node_choice(recipe, node)->reason;
        if (!reason || node_was_quantized(node) || node_has_trait(node, OP_QUANTIZED) ||
            float_plan_verdict(recipe->prepared->plan, node).reason == FLOAT_NO_ACTIVATION)
            continue;
        double work = notes_of(recipe->prepared, node)->work;
        FloatNode entry = {arena_strdup(arena, node_label(node)),
                           arena_strdup(arena, node->op_type), reason,
                           work > 0 ? work / recipe->prepared->work : 0};
        VECTOR_PUSH(arena, &result->float_nodes, entry);
    }
}

static void describe_tensor(QuantResult *result, const Recipe *recipe, const Value *value)
{
    if (!value || !value_choice(recipe, value)->is_quantized ||
        value_is_gate(&recipe->prepared->activations, value))
        return;
    const ValueChoice *choice = value_choice(recipe, value);
    Arena scratch = {0};
    Source source = source_of(recipe->prepared, value);
    Distribution distribution = {0};
    distribution_add(&distribution, &scratch, &source, choice->factors);

    Extremes seen = distribution_extremes(&distribution), range = grid_range(choice->grid);
    QuantizedTensor tensor = {
        .name = arena_strdup(&result->arena, value->name),
        .least = seen.least,
        .greatest = seen.greatest,
        .low = range.least,
        .high = range.greatest,
        .scale = choice->grid.step,
        .zero_point = (int32_t)choice->grid.zero_point,
        .decibels = grid_decibels(choice->grid, &distribution),
    };
    double cells[PROFILE_BINS];
    double total = distribution_spread(cells, PROFILE_BINS, seen, &distribution);
    for (size_t i = 0; i < PROFILE_BINS && total > 0; i++)
        tensor.profile[i] = (float)(cells[i] / total);
    VECTOR_PUSH(&result->arena, &result->tensors, tensor);
    result->arena.failed |= scratch.failed;
    arena_free(&scratch);
}

static Status describe_tensors(QuantResult *result, const Recipe *recipe, Error *error)
{
    const Graph *graph = recipe->prepared->model->graph;
    for (size_t i = 0; i < graph->inputs.count; i++)
        describe_tensor(result, recipe, graph->inputs.items[i].value);
    FOR_EACH_PLANNED_NODE(node, recipe->prepared)
        for (size_t i = 0; i < node->output_count; i++)
            describe_tensor(result, recipe, node->outputs[i]);
    return arena_status(&result->arena, error);
}

/* Saved statistics do not say where their preprocessing came from, so it may be a guess. */
static bool is_guess(const QuantJob *job)
{
    const Pixels *pixels = job->sources->dataset ? dataset_pixels(job->sources->dataset) : NULL;
    if (pixels)
        return pixels->origin == PIXELS_GUESSED;
    UltralyticsMetadata exported = ultralytics_read(&job->result->arena, job->model);
    return !exported.has_stride && !exported.task[0];
}

static void record_preprocessing(Model *model, const QuantJob *job)
{
    const char *preprocessing = job->prepared.statistics.preprocessing;
    if (!preprocessing || same_string(preprocessing, "none"))
        return;
    bool is_marked = !same_string(preprocessing, "random") && is_guess(job);
    model_set_metadata(model, PREPROCESSING_KEY, preprocessing);
    model_set_metadata(model, GUESSED_PREPROCESSING_KEY,
                       is_marked ? GUESSED_PREPROCESSING_VERSION : NULL);
}

Status describe_result(QuantJob *job, Error *error)
{
    QuantResult *result = job->result;
    describe_layers(result, &job->candidate);
    list_float_nodes(result, &job->candidate.recipe);
    TRY(arena_status(&result->arena, error));
    if (job->sources->lists_tensors)
        TRY(describe_tensors(result, &job->candidate.recipe, error));
    result->model = job->candidate.model;
    job->candidate.model = NULL;

    record_preprocessing(result->model, job);
    model_set_metadata(result->model, TARGET_METADATA_KEY, job->options.target->name);
    TRY(model_stored_size(&result->float_bytes, job->model, error));
    return model_stored_size(&result->quantized_bytes, result->model, error);
}
