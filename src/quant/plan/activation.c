#include "quant/plan/activation.h"

#include "ir/query.h"

static const Activation none;

typedef struct {
    Activations *activations;
    Arena *arena;
    const Facts *facts;
    size_t *places; /* by node id: its place in the order of running, from 1 */
} Finder;

/* The nodes so far, latest first. They grow backward until they read only one tensor. */
typedef struct {
    const Node *nodes[MOST_CURVE_NODES];
    size_t count;
} Members;

static bool is_member(const Members *members, const Node *node)
{
    for (size_t i = 0; i < members->count; i++)
        if (members->nodes[i] == node)
            return true;
    return false;
}

static bool only_members_read(const Members *members, const Value *value)
{
    if (value_is_output(value) || value->use_count > 2 * members->count)
        return false;
    FOR_EACH_USE(use, value)
        if (!is_member(members, use->node))
            return false;
    return true;
}

static size_t place_of(const Finder *finder, const Value *value)
{
    return value->producer ? finder->places[value->producer->id] : 0;
}

/* The last to be computed of the tensors that they read from outside, or NULL. */
static Value *latest_source(bool *is_only, const Finder *finder, const Members *members)
{
    Value *latest = NULL;
    *is_only = true;
    for (size_t i = 0; i < members->count; i++) {
        for (size_t k = 0; k < members->nodes[i]->input_count; k++) {
            Value *input = members->nodes[i]->inputs[k];
            if (!input || value_constant(input) || is_member(members, input->producer))
                continue;
            *is_only &= !latest || latest == input;
            if (!latest || place_of(finder, input) > place_of(finder, latest))
                latest = input;
        }
    }
    return latest;
}

/* Returns their input, or NULL if they do not close. */
static Value *grow(Members *members, const Finder *finder)
{
    bool is_only;
    Value *source;
    while ((source = latest_source(&is_only, finder, members)) && !is_only) {
        if (members->count == MOST_CURVE_NODES || !node_can_join_curve(source->producer) ||
            source->graph != members->nodes[0]->graph || !only_members_read(members, source))
            return NULL;
        members->nodes[members->count++] = source->producer;
    }
    return source;
}

static void find_ending_in(Finder *finder, const Node *last)
{
    Members members = {{last}, 1};
    Value *input = grow(&members, finder);
    if (!input)
        return;
    const Node *nodes[MOST_CURVE_NODES];
    for (size_t i = 0; i < members.count; i++)
        nodes[i] = members.nodes[members.count - 1 - i];
    const Fact *fact = fact_of(finder->facts, input);
    Curve curve =
        curve_of_nodes(finder->arena, nodes, members.count, input, fact->has_rank ? fact->rank : 0);
    Activation *activation = curve.kind == CURVE_LINE ? NULL : ARENA_NEW(finder->arena, Activation);
    if (!activation)
        return;
    *activation = (Activation){curve, input, last->outputs[0], members.count,
                               curve.kind == CURVE_SILU ? nodes[0] : NULL};
    Activations *activations = finder->activations;
    activations->making[activation->output->id] = activation;
    if (input->graph == last->graph && only_members_read(&members, input))
        activations->after[input->id] = activation;
    for (size_t i = 0; i < members.count; i++)
        activations->holding[nodes[i]->id] = activation;
}

bool activations_find(Activations *activations, Arena *arena, const Model *model,
                      const Facts *facts)
{
    *activations = (Activations){ARENA_ARRAY(arena, const Activation *, model->values.count),
                                 ARENA_ARRAY(arena, const Activation *, model->values.count),
                                 ARENA_ARRAY(arena, const Activation *, model->nodes.count)};
    Finder finder = {activations, arena, facts, ARENA_ARRAY(arena, size_t, model->nodes.count)};
    size_t place = 0;
    FOR_EACH_NODE_DEEP(node, model->graph) {
        if (arena->failed)
            break;
        finder.places[node->id] = ++place;
        if (node_can_join_curve(node))
            find_ending_in(&finder, node);
    }
    return !arena->failed;
}

const Activation *activation_making(const Activations *activations, const Value *value)
{
    return value && activations->making[value->id] ? activations->making[value->id] : &none;
}

const Activation *activation_after(const Activations *activations, const Value *value)
{
    return activations->after[value->id] ? activations->after[value->id] : &none;
}

const Activation *activation_holding(const Activations *activations, const Node *node)
{
    return activations->holding[node->id] ? activations->holding[node->id] : &none;
}

bool value_is_gate(const Activations *activations, const Value *value)
{
    const Node *reader = node_is(value->producer, "Sigmoid") ? value_only_user(value) : NULL;
    return reader &&
           activation_making(activations, node_output(reader, 0))->gate == value->producer;
}
