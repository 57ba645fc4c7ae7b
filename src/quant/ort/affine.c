#include "quant/ort/affine.h"

#include <math.h>

#include "analysis/values/extremes.h"
#include "ir/attribute.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "passes/channel_arithmetic.h"
#include "passes/rewrite.h"
#include "quant/plan/source.h"

/* An image has fewer channels. Its normalization stays as it is, for tools to read. */
enum { FEWEST_CHANNELS = 8 };

enum { MOST_READERS = 32 };

/* Each channel becomes `scale * x + shift`. */
typedef struct {
    Arena arena;
    ChannelPlace channels;
    double *scale, *shift;
    NodeList nodes;
} Affine;

static bool may_change(const Recipe *recipe, const Node *copy)
{
    const Node *node = original_of(recipe, copy);
    if (!node)
        return true;
    const NodeNotes *notes = notes_of(recipe->prepared, node);
    return !notes->is_kept && !notes->reason && !reads_integers(recipe, node);
}

/* The runtime has one kernel for a spelled-out Gelu, which it would miss without its half. */
static bool may_end_gelu(const Arithmetic *arithmetic)
{
    return node_is(arithmetic->node, "Mul") && arithmetic->constant->count == 1 &&
           2 * tensor_real(arithmetic->constant, 0) == 1;
}

static bool append(Affine *affine, const Recipe *recipe, Node *node)
{
    Arithmetic arithmetic;
    if (!arithmetic_of(&arithmetic, node) || arithmetic.constant->type != ELEMENT_FLOAT ||
        !may_change(recipe, node) || may_end_gelu(&arithmetic))
        return false;
    const double *numbers = arithmetic_by_channel(&affine->arena, &arithmetic, affine->channels);
    for (size_t i = 0; numbers && i < affine->channels.count; i++) {
        affine->scale[i] *= arithmetic.scales ? numbers[i] : 1;
        affine->shift[i] =
            arithmetic.scales ? affine->shift[i] * numbers[i] : affine->shift[i] + numbers[i];
    }
    if (numbers)
        VECTOR_PUSH(&affine->arena, &affine->nodes, node);
    return numbers && !affine->arena.failed;
}

/* The runtime folds the Expand when it loads the model. */
static Value *repeated(const Builder *builder, const char *role, double number, Value *count)
{
    return BUILD(builder, "Expand", build_scalar(builder, role, ELEMENT_FLOAT, number), count);
}

static Value *by_channel(const Builder *builder, const char *role, const double *numbers,
                         size_t channels, Value *count)
{
    Tensor *vector =
        tensor_new(&builder->graph->model->arena, ELEMENT_FLOAT, 1, &(int64_t){(int64_t)channels});
    bool is_even = true;
    for (size_t i = 0; vector && i < channels; i++) {
        tensor_set_real(vector, i, numbers[i]);
        is_even &= numbers[i] == numbers[0];
    }
    return is_even ? repeated(builder, role, numbers[0], count)
                   : build_constant(builder, role, vector);
}

static Node *last_node(const Affine *affine)
{
    return affine->nodes.items[affine->nodes.count - 1];
}

static void write_affine(const Affine *affine, Value *input)
{
    Node *last = last_node(affine);
    Builder builder = builder_before(last);
    size_t channels = affine->channels.count;
    Value *count = build_ints(&builder, "channels", INTS((int64_t)channels));
    Value *scale = by_channel(&builder, "scale", affine->scale, channels, count);
    Value *shift = by_channel(&builder, "shift", affine->shift, channels, count);
    Value *mean = repeated(&builder, "mean", 0, count);
    Value *variance = repeated(&builder, "variance", 1, count);
    node_become(last, "BatchNormalization", VALUES(input, scale, shift, mean, variance));
    node_set_float(last, "epsilon", 0);
    for (size_t i = affine->nodes.count - 1; i-- > 0;)
        node_remove(affine->nodes.items[i]);
}

static bool is_continuous(const Node *node, size_t input)
{
    static const char *const operators[] = {
        "Add",       "AveragePool", "Clip", "Concat", "GlobalAveragePool", "HardSigmoid",
        "HardSwish", "MaxPool",     "Mul",  "Relu",   "Sigmoid",           "Tanh"};
    if (node_is_any(node, operators, COUNT_OF(operators)))
        return node->output_count == 1;
    return node_is(node, "Div") && input == 0;
}

/* The joined form differs in the last bit, which a Floor or a comparison would turn into a step. */
static bool leads_smoothly_to_layers(Arena *arena, Value *result)
{
    ValueList values = {0};
    VECTOR_PUSH(arena, &values, result);
    for (size_t i = 0; i < values.count; i++) {
        FOR_EACH_USE(use, values.items[i]) {
            if (node_is(use->node, "Conv") || node_is(use->node, "QuantizeLinear"))
                continue;
            if (!is_continuous(use->node, use->index) || values.count == MOST_READERS)
                return false;
            VECTOR_PUSH(arena, &values, use->node->outputs[0]);
        }
        if (value_is_output(values.items[i]))
            return false;
    }
    return !arena->failed;
}

static bool is_moderate(const Affine *affine)
{
    for (size_t i = 0; i < affine->channels.count; i++)
        if (!isless(fabs(affine->scale[i]) + fabs(affine->shift[i]), MILDEST_MASK))
            return false;
    return true;
}

static void join(Affine *affine, const Site *site, Value *input)
{
    for (size_t i = 0; i < affine->channels.count; i++)
        affine->scale[i] = 1;
    for (Node *node = site->copy; append(affine, site->recipe, node);)
        node = value_only_user(node->outputs[0]);
    if (affine->nodes.count > 1 && is_moderate(affine) &&
        leads_smoothly_to_layers(&affine->arena, last_node(affine)->outputs[0]))
        write_affine(affine, input);
}

void join_arithmetic(const Site *site)
{
    Arithmetic first;
    if (!arithmetic_of(&first, site->copy) || !node_is(site->node, site->copy->op_type))
        return;
    const Value *input = site->node->inputs[first.operand];
    const Fact *fact = fact_of(site->facts, input);
    Source map = source_of(site->recipe->prepared, input);
    if (!fact->has_rank || fact->rank != MAP_RANK || map.axis != AXIS_SECOND ||
        map.channels < FEWEST_CHANNELS)
        return;
    Affine affine = {.channels = {MAP_RANK, 1, map.channels}};
    affine.scale = ARENA_ARRAY(&affine.arena, double, affine.channels.count);
    affine.shift = ARENA_ARRAY(&affine.arena, double, affine.channels.count);
    if (!affine.arena.failed)
        join(&affine, site, site->copy->inputs[first.operand]);
    site->model->arena.failed |= affine.arena.failed;
    arena_free(&affine.arena);
}
