#include "debug/blame.h"

#include "debug/child.h"
#include "debug/origin.h"
#include "ir/attribute.h"
#include "ir/query.h"

Status run_state_open(RunState *run, const Model *model, Error *error)
{
    size_t uses = 0;
    FOR_EACH_NODE_DEEP(node, model->graph)
        uses += node->input_count;
    run->size = sizeof(Node *) + model->values.count * sizeof(ValueState) +
                model->nodes.count * sizeof(NodeState) + uses * sizeof(TensorSummary);
    run->running = shared_memory_new(run->size);
    if (!run->running)
        return fail_memory(error);
    run->values = (ValueState *)(run->running + 1);
    run->nodes = (NodeState *)(run->values + model->values.count);
    run->noted_inputs = (TensorSummary *)(run->nodes + model->nodes.count);
    FOR_EACH_NODE_DEEP(node, model->graph) {
        uses -= node->input_count;
        run->nodes[node->id].first_input = uses;
    }
    return STATUS_OK;
}

void run_state_close(RunState *run)
{
    shared_memory_free(run->running, run->size);
}

ValueState *run_state_value(const RunState *run, const Value *value)
{
    ValueState *state = &run->values[value->id];
    if (state->latest.sightings == 0 && value->initializer) {
        state->latest = tensor_summarize(value->initializer);
        tensor_release(value->initializer, 0, value->initializer->count);
    }
    return state;
}

void run_state_note_node(const RunState *run, const Node *node)
{
    NodeState *state = &run->nodes[node->id];
    state->is_noted = true;
    for (size_t i = 0; i < node->input_count; i++)
        if (node->inputs[i])
            run->noted_inputs[state->first_input + i] =
                run_state_value(run, node->inputs[i])->latest;
    for (size_t depth = node_depth(node); depth-- > 0;) {
        node = node->graph->owner;
        if (depth < MAX_GRAPH_DEPTH)
            state->iterations[depth] = MAX(run->nodes[node->id].entries, 1) - 1;
    }
}

/* The best explanation so far for `effect`. */
typedef struct {
    const TensorSummary *effect;
    int rank;
    Blame blame;
} Suspect;

/* NaN is best explained by NaN, an infinity by one of its sign, and either by more than a mask. */
static void consider(Suspect *suspect, const RunState *run, const Value *value)
{
    const ValueState *state = value ? run_state_value(run, value) : NULL;
    if (!state || summary_non_finite(&state->latest) == 0)
        return;
    const TensorSummary *cause = &state->latest, *effect = suspect->effect;
    bool is_stored = state->blame.is_stored || !(state->blame.node || state->blame.source);
    int rank = 1 + 16 * (cause->nans > 0 && effect->nans > 0) + 8 * !is_stored +
               4 * ((cause->positive_infinities > 0 && effect->positive_infinities > 0) ||
                    (cause->negative_infinities > 0 && effect->negative_infinities > 0)) +
               2 * (summary_non_finite(cause) == summary_non_finite(effect));
    if (rank > suspect->rank) {
        *suspect = (Suspect){effect, rank, state->blame};
        suspect->blame.is_stored = is_stored;
    }
}

static const Value *port_value(const PortList *ports, size_t index)
{
    return index < ports->count ? ports->items[index].value : NULL;
}

/* A Loop's body has its condition as one more output in front. */
static void consider_subgraph(Suspect *suspect, const RunState *run, const Value *output)
{
    const Node *owner = output->producer;
    const Value *inner = port_value(&run->nodes[owner->id].entered->outputs,
                                    output->output_index + node_is(owner, "Loop"));
    consider(suspect, run, inner);
    /* What is gathered from all iterations may be at fault in an earlier one. */
    if (inner && suspect->rank == 0)
        suspect->blame = run->values[inner->id].blame;
}

/* It comes from the owner's input at its place or, if it is carried, from the last iteration. */
static void consider_owner(Suspect *suspect, const RunState *run, const Value *input)
{
    const Graph *body = input->graph;
    const Node *owner = body->owner;
    size_t place = (size_t)(ports_find(&body->inputs, input) - body->inputs.items);
    bool is_loop = node_is(owner, "Loop");
    size_t scanned = (size_t)node_int(owner, "num_scan_inputs", 0);
    bool is_carried = is_loop || (scanned > 0 && place + scanned < body->inputs.count);
    if (is_carried && run->nodes[owner->id].entries > 1)
        consider(suspect, run, port_value(&body->outputs, place - is_loop));
    else
        consider(suspect, run, node_input(owner, place));
}

static Blame find_blame(const RunState *run, const Value *value, const TensorSummary *effect)
{
    Suspect suspect = {.effect = effect};
    const Node *node = value->producer;
    if (!node && !value->graph->owner)
        return (Blame){.source = value};
    if (!node)
        consider_owner(&suspect, run, value);
    else if (run->nodes[node->id].entered)
        consider_subgraph(&suspect, run, value);
    else
        for (size_t i = 0; i < node->input_count; i++)
            consider(&suspect, run, node->inputs[i]);
    /* A constant's first reader takes the blame for it. */
    if (!suspect.blame.node && !suspect.blame.source && !node_is(node, "Constant"))
        suspect.blame.node = node;
    return suspect.blame;
}

/* A sequence cannot be read, so it counts as holding whatever went into it. */
static TensorSummary summarize_opaque(const RunState *run, const Value *value)
{
    TensorSummary summary = {0};
    const Node *node = value->producer;
    for (size_t i = 0; i < node->input_count; i++)
        if (node->inputs[i] &&
            summary_non_finite(&run_state_value(run, node->inputs[i])->latest) > 0)
            summary_add(&summary, &run_state_value(run, node->inputs[i])->latest);
    summary.type = ELEMENT_UNDEFINED;
    return summary;
}

void run_state_enter_value(const RunState *run, const Value *value, const Tensor *tensor)
{
    ValueState *state = &run->values[value->id];
    TensorSummary summary = tensor ? tensor_summarize(tensor) : summarize_opaque(run, value);
    if (summary_non_finite(&summary) > 0) {
        state->blame = find_blame(run, value, &summary);
        if (state->blame.node && !run->nodes[state->blame.node->id].is_noted)
            run_state_note_node(run, state->blame.node);
    }
    summary.sightings = state->latest.sightings + 1;
    state->latest = summary;
}
