#include "quant/plan/blanks.h"

#include "quant/plan/source.h"

/* How much a value owes to the samples. A node's results owe the most that an operand does. */
typedef enum { SIGNAL_NONE, SIGNAL_BLANK, SIGNAL_LIVE } Signal;

static bool holds_only_zeros(const Source *source)
{
    for (size_t channel = 0; channel < source->channels; channel++) {
        Extremes seen = source->origins[channel].histogram->extremes;
        if (seen.least != 0 || seen.greatest != 0)
            return false;
    }
    return source_is_seen(source);
}

/* Returns whether calibration saw a live signal in it. */
static bool set_signal(Signal *signals, const PreparedModel *prepared, const Value *value,
                       Signal signal)
{
    Source source = source_of(prepared, value);
    if (value)
        signals[value->id] =
            signal == SIGNAL_LIVE && holds_only_zeros(&source) ? SIGNAL_BLANK : signal;
    return value && signals[value->id] == SIGNAL_LIVE && source.channels > 0;
}

static Signal signal_read(const Signal *signals, const Node *node)
{
    Signal signal = node->subgraphs.count > 0 ? SIGNAL_LIVE : SIGNAL_NONE;
    for (size_t i = 0; i < node->input_count && !node_has_trait(node, OP_READS_SHAPE); i++)
        if (node->inputs[i])
            signal = MAX(signal, signals[node->inputs[i]->id]);
    return signal;
}

void recipe_find_blanks(Recipe *recipe)
{
    const PreparedModel *prepared = recipe->prepared;
    size_t count = prepared->model->values.count;
    Signal *signals = ARENA_ARRAY(&recipe->arena, Signal, count);
    bool has_live = false;
    for (size_t i = 0; signals && i < prepared->graphs.count; i++) {
        const Graph *graph = prepared->graphs.items[i];
        for (size_t k = 0; k < graph->inputs.count; k++)
            has_live |= set_signal(signals, prepared, graph->inputs.items[k].value, SIGNAL_LIVE);
        FOR_EACH_NODE(node, graph)
            for (size_t k = 0; k < node->output_count; k++)
                has_live |=
                    set_signal(signals, prepared, node->outputs[k], signal_read(signals, node));
    }
    for (size_t id = 0; has_live && id < count; id++)
        recipe->values[id].is_blank = signals[id] == SIGNAL_BLANK;
}
