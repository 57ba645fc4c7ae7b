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
    for (size_t i = 0; signals && i < prepared->flow.count; i++) {
        const Value *value = prepared->flow.items[i];
        Source source = source_of(prepared, value);
        Signal signal = value->producer ? signal_read(signals, value->producer) : SIGNAL_LIVE;
        if (signal == SIGNAL_LIVE && holds_only_zeros(&source))
            signal = SIGNAL_BLANK;
        signals[value->id] = signal;
        has_live |= signal == SIGNAL_LIVE && source.channels > 0;
    }
    for (size_t id = 0; has_live && id < count; id++)
        recipe->values[id].is_blank = signals[id] == SIGNAL_BLANK;
}
