#include "debug/blame.h"

#include "debug/child.h"
#include "debug/origin.h"
#include "ir/attribute.h"
#include "ir/query.h"

Status ledger_open(Ledger *ledger, const Model *model, Error *error)
{
    size_t uses = 0;
    FOR_EACH_NODE_DEEP(node, model->graph)
        uses += node->input_count;
    ledger->size = sizeof(Node *) + model->values.count * sizeof(ValueState) +
                   model->nodes.count * sizeof(NodeState) + uses * sizeof(TensorSummary);
    ledger->running = shared_memory_new(ledger->size);
    if (!ledger->running)
        return fail_memory(error);
    ledger->values = (ValueState *)(ledger->running + 1);
    ledger->nodes = (NodeState *)(ledger->values + model->values.count);
    ledger->noted_inputs = (TensorSummary *)(ledger->nodes + model->nodes.count);
    FOR_EACH_NODE_DEEP(node, model->graph) {
        uses -= node->input_count;
        ledger->nodes[node->id].first_input = uses;
    }
    return STATUS_OK;
}

void ledger_close(Ledger *ledger)
{
    shared_memory_free(ledger->running, ledger->size);
}

ValueState *ledger_value(const Ledger *ledger, const Value *value)
{
    ValueState *state = &ledger->values[value->id];
    if (state->latest.sightings == 0 && value->initializer) {
        state->latest = tensor_summarize(value->initializer);
        tensor_release(value->initializer, 0, value->initializer->count);
    }
    return state;
}

void ledger_note_node(const Ledger *ledger, const Node *node)
{
    NodeState *state = &ledger->nodes[node->id];
    state->is_noted = true;
    for (size_t i = 0; i < node->input_count; i++)
        if (node->inputs[i])
            ledger->noted_inputs[state->first_input + i] =
                ledger_value(ledger, node->inputs[i])->latest;
    for (size_t depth = node_depth(node); depth-- > 0;) {
        node = node->graph->owner;
        if (depth < MAX_GRAPH_DEPTH)
            state->iterations[depth] = MAX(ledger->nodes[node->id].entries, 1) - 1;
    }
}

/* The best explanation so far for `effect`. */
typedef struct {
    const TensorSummary *effect;
    int rank;
    Blame blame;
} Suspect;

/* NaN is best explained by NaN, an infinity by one of its sign, and either by more than a mask. */
static void consider(Suspect *suspect, const Ledger *ledger, const Value *value)
{
    const ValueState *state = value ? ledger_value(ledger, value) : NULL;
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
static void consider_subgraph(Suspect *suspect, const Ledger *ledger, const Value *output)
{
    const Node *owner = output->producer;
    const Value *inner = port_value(&ledger->nodes[owner->id].entered->outputs,
                                    output->output_index + node_is(owner, "Loop"));
    consider(suspect, ledger, inner);
    /* What is gathered from all iterations may be at fault in an earlier one. */
    if (inner && suspect->rank == 0)
        suspect->blame = ledger->values[inner->id].blame;
}

/* It comes from the owner's input at its place or, if it is carried, from the last iteration. */
static void consider_owner(Suspect *suspect, const Ledger *ledger, const Value *input)
{
    const Graph *body = input->graph;
    const Node *owner = body->owner;
    size_t place = (size_t)(ports_find(&body->inputs, input) - body->inputs.items);
    bool is_loop = node_is(owner, "Loop");
    size_t scanned = (size_t)node_int(owner, "num_scan_inputs", 0);
    bool is_carried = is_loop || (scanned > 0 && place + scanned < body->inputs.count);
    if (is_carried && ledger->nodes[owner->id].entries > 1)
        consider(suspect, ledger, port_value(&body->outputs, place - is_loop));
    else
        consider(suspect, ledger, node_input(owner, place));
}

static Blame find_blame(const Ledger *ledger, const Value *value, const TensorSummary *effect)
{
    Suspect suspect = {.effect = effect};
    const Node *node = value->producer;
    if (!node && !value->graph->owner)
        return (Blame){.source = value};
    if (!node)
        consider_owner(&suspect, ledger, value);
    else if (ledger->nodes[node->id].entered)
        consider_subgraph(&suspect, ledger, value);
    else
        for (size_t i = 0; i < node->input_count; i++)
            consider(&suspect, ledger, node->inputs[i]);
    /* A constant's first reader takes the blame for it. */
    if (!suspect.blame.node && !suspect.blame.source && !node_is(node, "Constant"))
        suspect.blame.node = node;
    return suspect.blame;
}

/* A sequence cannot be read, so it counts as holding whatever went into it. */
static TensorSummary summarize_opaque(const Ledger *ledger, const Value *value)
{
    TensorSummary summary = {0};
    const Node *node = value->producer;
    for (size_t i = 0; i < node->input_count; i++)
        if (node->inputs[i] &&
            summary_non_finite(&ledger_value(ledger, node->inputs[i])->latest) > 0)
            summary_add(&summary, &ledger_value(ledger, node->inputs[i])->latest);
    summary.type = ELEMENT_UNDEFINED;
    return summary;
}

void ledger_enter_value(const Ledger *ledger, const Value *value, const Tensor *tensor)
{
    ValueState *state = &ledger->values[value->id];
    TensorSummary summary = tensor ? tensor_summarize(tensor) : summarize_opaque(ledger, value);
    if (summary_non_finite(&summary) > 0) {
        state->blame = find_blame(ledger, value, &summary);
        if (state->blame.node && !ledger->nodes[state->blame.node->id].is_noted)
            ledger_note_node(ledger, state->blame.node);
    }
    summary.sightings = state->latest.sightings + 1;
    state->latest = summary;
}
