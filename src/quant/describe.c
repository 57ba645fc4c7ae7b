#include "quant/describe.h"

#include "analysis/flow/quantized.h"
#include "ir/query.h"
#include "target/fusion.h"

static bool has_integer_kernel(const Trial *trial, const Node *node)
{
    const QuantOptions *options = trial->recipe.options;
    const Node *twin = trial->model->nodes.items[node->id];
    bool is_quantized = node_choice(&trial->recipe, node)->reads_integers;
    if (twin->is_removed || options->dynamic || !options->target->is_onnx_runtime_cpu)
        return is_quantized || node_was_quantized(node);
    return node_fusion(twin, options->target).obstacle == FUSED;
}

static void count_layers(QuantResult *result, const Trial *trial)
{
    const Recipe *recipe = &trial->recipe;
    double work = 0, integer_work = 0;
    FOR_EACH_NODE_DEEP(node, recipe->subject->model->graph) {
        if (!node_is_weighted(node))
            continue;
        double own = notes_of(recipe->subject, node)->work;
        work += own;
        integer_work += has_integer_kernel(trial, node) ? own : 0;
        result->layers++;
        result->integer_layers +=
            node_choice(recipe, node)->reads_integers || node_was_quantized(node);
        result->equalized_layers += node_choice(recipe, node)->reads_integers &&
                                    value_choice(recipe, node->inputs[0])->factors;
    }
    result->integer_share = work > 0 ? integer_work / work : 0;
}

static void list_float_nodes(QuantResult *result, const Recipe *recipe)
{
    Arena *arena = &result->arena;
    FOR_EACH_NODE_DEEP(node, recipe->subject->model->graph) {
        Hold hold = node_choice(recipe, node)->hold;
        if (!hold.name || node_was_quantized(node) || node_has_trait(node, OP_QUANTIZED) ||
            float_plan_verdict(recipe->subject->plan, node).reason == FLOAT_NO_ACTIVATION)
            continue;
        FloatNode entry = {arena_strdup(arena, node_label(node)),
                           arena_strdup(arena, node->op_type), hold.name, hold.text,
                           node_is_weighted(node)};
        VECTOR_PUSH(arena, &result->float_nodes, entry);
    }
}

static void describe_tensor(QuantResult *result, const Recipe *recipe, const Value *value)
{
    if (!value || !value_choice(recipe, value)->is_quantized || value_is_gate(value))
        return;
    const ValueChoice *choice = value_choice(recipe, value);
    ElementType type = recipe->options->activation;
    Arena scratch = {0};
    Source source = source_of(&recipe->subject->statistics, value);
    Distribution distribution = {0};
    distribution_add(&distribution, &scratch, &source, choice->factors);

    Extremes seen = distribution_extremes(&distribution), range = scale_range(choice->scale, type);
    QuantizedTensor tensor = {
        .name = arena_strdup(&result->arena, value->name),
        .least = seen.least,
        .greatest = seen.greatest,
        .low = range.least,
        .high = range.greatest,
        .scale = choice->scale.step,
        .zero_point = choice->scale.zero_point,
        .decibels = scale_decibels(choice->scale, type, &distribution),
    };
    double cells[PROFILE_BINS];
    double total = distribution_spread(cells, PROFILE_BINS, seen, &distribution);
    for (size_t i = 0; i < PROFILE_BINS && total > 0; i++)
        tensor.profile[i] = (float)(cells[i] / total);
    VECTOR_PUSH(&result->arena, &result->tensors, tensor);
    result->arena.failed |= scratch.failed;
    arena_free(&scratch);
}

Status describe_tensors(QuantResult *result, const Recipe *recipe, Error *error)
{
    if (recipe->options->dynamic)
        return STATUS_OK;
    const Graph *graph = recipe->subject->model->graph;
    for (size_t i = 0; i < graph->inputs.count; i++)
        describe_tensor(result, recipe, graph->inputs.items[i].value);
    FOR_EACH_NODE(node, graph)
        for (size_t i = 0; i < node->output_count; i++)
            describe_tensor(result, recipe, node->outputs[i]);
    return arena_status(&result->arena, error);
}

Status describe_trial(QuantResult *result, const Trial *trial, Error *error)
{
    count_layers(result, trial);
    list_float_nodes(result, &trial->recipe);
    return arena_status(&result->arena, error);
}
