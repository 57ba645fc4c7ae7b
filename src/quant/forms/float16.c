#include "quant/forms/float16.h"

#include "base/memory.h"
#include "ir/names.h"
#include "passes/rewrite.h"
#include "passes/weight_store.h"
#include "quant/plan/half.h"
#include "quant/weights/halves.h"
#include "quant/weights/rounding.h"

typedef struct {
    const Recipe *recipe;
    Model *model;
    WeightStore weights;
    Value **halves; /* by the id of a float32 value: the same in float16, once it is made */
} HalfWriter;

static Value *new_half(HalfWriter *writer, Value *single)
{
    const char *name = fresh_value_name(writer->model, "%s_float16", single->name);
    return writer->halves[single->id] = value_new(single->graph, name);
}

static void cast_into(const Builder *builder, Value *output, Value *input, ElementType type)
{
    Node *cast = build_node(builder, "Cast", VALUES(input));
    node_set_int(cast, "to", type);
    node_set_output(cast, 0, output);
}

static void correct_weights(Tensor *half, const Recipe *recipe, const Value *weight)
{
    const Node *node = value_only_user(weight);
    Layer layer;
    if (!node || !layer_of(&layer, node) || layer.weight != weight->initializer ||
        layer.is_transposed)
        return;
    Rounding rounding = rounding_for(recipe, node, &layer);
    if (rounding.corrects_bias && rounding.input.moments)
        half_cancel_shift(half, &layer, rounding.input.moments);
}

static const Tensor *narrowed(HalfWriter *writer, const Value *constant)
{
    Arena scratch = {0};
    const Tensor *single = constant->initializer;
    Tensor *half = tensor_to_half(&scratch, single);
    if (half)
        correct_weights(half, writer->recipe,
                        writer->recipe->prepared->model->values.items[constant->id]);
    tensor_release(single, 0, single->count);
    const Tensor *stored = half ? weight_store_add(&writer->weights, writer->model, half) : NULL;
    writer->model->arena.failed |= scratch.failed;
    arena_free(&scratch);
    return stored;
}

/* It is made where the value is, so that all readers share it. */
static Value *half_of(HalfWriter *writer, Value *single)
{
    if (writer->halves[single->id])
        return writer->halves[single->id];
    Value *half = new_half(writer, single);
    Graph *graph = single->graph;
    if (value_constant(single)) {
        value_set_initializer(half, narrowed(writer, single));
        return half;
    }
    Node *before = single->producer ? node_next(single->producer) : graph->first;
    cast_into(&(Builder){graph, before, single->name}, half, single, ELEMENT_FLOAT16);
    return half;
}

static void write_node(HalfWriter *writer, const Node *node)
{
    const Facts *facts = writer->recipe->prepared->facts;
    Node *copy = writer->model->nodes.items[node->id];
    for (size_t i = 0; i < node->input_count; i++)
        if (half_changes_input(facts, node, i))
            node_set_input(copy, i, half_of(writer, copy->inputs[i]));
    Builder after = builder_after(copy);
    for (size_t i = 0; i < node->output_count; i++) {
        if (!half_changes_output(facts, node, i))
            continue;
        Value *single = copy->outputs[i], *half = new_half(writer, single);
        node_set_output(copy, i, half);
        cast_into(&after, single, half, ELEMENT_FLOAT);
    }
}

/* Where no float32 reader is left, the half takes the name, by which tools pair tensors. */
static void retire_single(HalfWriter *writer, const Value *value)
{
    Value *single = writer->model->values.items[value->id], *half = writer->halves[value->id];
    if (!half || (half->producer && node_input(half->producer, 0) == single))
        return;
    FOR_EACH_USE(use, value)
        if (node_is(use->node, "Shape"))
            node_set_input(writer->model->nodes.items[use->node->id], 0, half);
    if (value_is_read(single))
        return;
    if (single->producer)
        node_remove(single->producer);
    else
        value_remove(single);
    value_rename(half, value->name);
}

static Status write_float16(Model *clone, const Recipe *recipe, Error *error)
{
    const Model *prepared = recipe->prepared->model;
    HalfWriter writer = {recipe, clone, .halves = memory_new(clone->values.count, sizeof(Value *))};
    if (!writer.halves)
        return fail_memory(error);
    FOR_EACH_NODE_DEEP(node, prepared->graph)
        if (node_choice(recipe, node)->precision == PRECISION_HALF && !clone->arena.failed)
            write_node(&writer, node);
    for (size_t id = 0; id < prepared->values.count && !clone->arena.failed; id++)
        retire_single(&writer, prepared->values.items[id]);
    memory_free(writer.halves);
    return model_status(clone, error);
}

static Status settle(QuantOptions *options, Error *error)
{
    bool has_other_type = options->activation && options->activation != ELEMENT_FLOAT16;
    if (has_other_type || options->symmetric || options->per_tensor ||
        options->method != METHOD_MSE)
        return fail(error, STATUS_INVALID,
                    "float16 has no scales, so it takes no --activations, --symmetric, "
                    "--per-tensor or --method");
    options->activation = ELEMENT_FLOAT16;
    return STATUS_OK;
}

const Form float16_form = {
    .name = "float16",
    .precision = PRECISION_HALF,
    .uses_statistics = true,
    .settle = settle,
    .rules_out = half_rules_out,
    .place = half_place,
    .write = write_float16,
};
