#include "passes/device/batch_passage.h"

const Fact *passage_fact(const Passage *at, size_t index)
{
    return fact_of(at->flow->facts, node_input(at->node, index));
}

BatchPlace passage_place(const Passage *at, size_t index)
{
    return batch_place(at->flow, node_input(at->node, index));
}

bool batch_leaves_at(const Passage *at, size_t axis)
{
    for (size_t i = 0; i < at->node->output_count; i++)
        if (at->node->outputs[i])
            at->flow->places[at->node->outputs[i]->id] =
                (BatchPlace){true, axis, at->place.is_inner};
    return true;
}

bool batch_stays(const Passage *at)
{
    return batch_leaves_at(at, at->place.axis);
}

bool batch_is_alone(const Passage *at)
{
    for (size_t i = at->first + 1; i < at->node->input_count; i++)
        if (passage_place(at, i).is_batched)
            return false;
    return true;
}

bool batch_is_only_in_data(const Passage *at)
{
    return at->first == 0 && batch_is_alone(at);
}

bool batch_joins(const Passage *at, size_t index, size_t axis)
{
    const Fact *fact = passage_fact(at, index);
    BatchPlace own = passage_place(at, index), wanted = {true, axis, at->place.is_inner};
    if (axis >= fact->rank ||
        expr_equal(fact->dims[axis], at->input->dims[at->place.axis]) != ANSWER_YES)
        return false;
    if (!own.is_batched)
        return batch_repeat(at->flow, at->node, index, wanted);
    return own.axis == axis && own.is_inner == wanted.is_inner;
}

bool batch_broadcasts(const Passage *at, size_t index)
{
    const Fact *fact = passage_fact(at, index);
    size_t from_end = at->input->rank - at->place.axis;
    if (!node_input(at->node, index))
        return true;
    if (!passage_place(at, index).is_batched && fact->has_rank &&
        (fact->rank < from_end || expr_is(fact->dims[fact->rank - from_end], 1) == ANSWER_YES))
        return true;
    return fact->rank >= from_end && batch_joins(at, index, fact->rank - from_end);
}

size_t passage_axis(const Passage *at, int64_t fallback)
{
    size_t axis;
    return fact_axis(&axis, passage_fact(at, 0), node_int(at->node, "axis", fallback)) ? axis
                                                                                       : SIZE_MAX;
}

bool batch_avoids_axis(const Passage *at, int64_t fallback)
{
    size_t axis = passage_axis(at, fallback);
    return axis != SIZE_MAX && axis != at->place.axis;
}
